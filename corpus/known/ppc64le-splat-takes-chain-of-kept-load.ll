; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: the sunken load of ppc-splat-takes-chain-of-kept-load, little-endian
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Form-of: ppc-splat-takes-chain-of-kept-load
; Needs-IR: shufflevector

; INPUT @f: %p=m0+0 %q=m1+0 m0=00*32 m1=00*8
define void @f(ptr %p, ptr %q) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load <4 x i32>, ptr %p16, align 4
  store i8 1, ptr %p16, align 1
  %shuffle = shufflevector <4 x i32> %val, <4 x i32> zeroinitializer, <2 x i32> zeroinitializer
  store <2 x i32> %shuffle, ptr %q, align 4
  %shuffle.2 = shufflevector <4 x i32> %val, <4 x i32> zeroinitializer, <2 x i32> <i32 2, i32 3>
  store <2 x i32> %shuffle.2, ptr %p, align 4
  ret void
}
