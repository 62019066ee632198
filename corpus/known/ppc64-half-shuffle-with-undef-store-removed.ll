; RUN: llc -mtriple=powerpc64-linux-musl -mcpu=pwr8 -target-abi=elfv2 < %s
;
; What: a shuffle of halves that moves a lane is taken for the identity, and its store is removed
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=80..8f
define void @f(ptr %p) nounwind {
  %val = load <8 x half>, ptr %p, align 2
  %shuffle = shufflevector <8 x half> %val, <8 x half> undef, <8 x i32> <i32 8, i32 8, i32 0, i32 13, i32 12, i32 5, i32 10, i32 7>
  %cast = bitcast <8 x half> %shuffle to <8 x i16>
  store <8 x i16> %cast, ptr %p, align 2
  ret void
}
