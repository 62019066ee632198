; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: two volatile floats that become lanes of one vector are loaded in the wrong order
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: out of order
; Message: has moved above
; Shape: float insertelement vector volatile
; C: typedef float V __attribute__((vector_size(16))); void f(volatile float *p, V *q) { float a = p[2]; float b = p[0]; *q = (V){1.1f, a, b, 2.3f}; }
; C-flags: --target=powerpc64le-linux-gnu

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %p8 = getelementptr i8, ptr %p, i64 8
  %val = load volatile float, ptr %p8, align 4
  %val.2 = load volatile float, ptr %p, align 4
  %vec = insertelement <4 x float> <float 0x46D45E45E0000000, float 0.0, float 0.0, float 0.0>, float %val, i32 1
  %vec.2 = insertelement <4 x float> %vec, float %val.2, i32 2
  %vec.3 = insertelement <4 x float> %vec.2, float 0xC00EF4BE60000000, i32 3
  store <4 x float> %vec.3, ptr %p, align 4
  ret void
}
