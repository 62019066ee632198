; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=haswell < %s
;
; What: the acquire load of x86-load-hoisted-above-i128-acquire is folded into a shuffle, behind a later store
; Kind: access-trace
; Rule: barrier-crossed
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Form-of: x86-load-hoisted-above-i128-acquire
; Message: above the acquire read of 16 bytes
; Needs-IR: load atomic (volatile )?i128

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load atomic i128, ptr %p acquire, align 16
  store i8 1, ptr %p16, align 1
  %cast = bitcast i128 %val to <4 x i32>
  %shuffle = shufflevector <4 x i32> %cast, <4 x i32> splat (i32 1), <4 x i32> splat (i32 1)
  %cast.2 = bitcast <4 x i32> %shuffle to i128
  store i128 %cast.2, ptr %p, align 16
  ret void
}
