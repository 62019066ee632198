; RUN: opt -mtriple=x86_64-linux-gnu -passes=vector-combine -S < %s
;
; What: a load is narrowed for a shuffle, whose undef operand becomes poison
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Rule: undef-to-poison
; Pass: vector-combine

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind optsize {
  %val = load <16 x i8>, ptr %p, align 1
  %shuffle = shufflevector <16 x i8> %val, <16 x i8> undef, <16 x i32> <i32 0, i32 1, i32 23, i32 3, i32 20, i32 21, i32 26, i32 23, i32 8, i32 4, i32 26, i32 24, i32 28, i32 29, i32 14, i32 11>
  %cast = bitcast <16 x i8> %shuffle to <4 x i32>
  store <4 x i32> %cast, ptr %p, align 4
  ret void
}
