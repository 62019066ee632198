; RUN: llc -mtriple=s390x-linux-gnu < %s
;
; What: a float that is loaded, stored and also used as an integer is copied by an mvc, after its source has been overwritten
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; C: int f(float *p) { float v = p[0]; *(char *)p = 1; p[4] = v; int i; __builtin_memcpy(&i, &v, 4); return i; }
; C-flags: --target=s390x-linux-gnu

; INPUT @f: %p=m0+0 m0=00*20
define i32 @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load float, ptr %p, align 4
  store i8 1, ptr %p, align 1
  store float %val, ptr %p16, align 4
  %cast = bitcast float %val to i32
  ret i32 %cast
}
