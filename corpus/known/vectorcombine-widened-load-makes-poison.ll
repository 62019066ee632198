; RUN: opt -mtriple=x86_64-linux-gnu -passes=vector-combine -S < %s
;
; What: a widened load turns the undef lanes of the vector into poison
; Report: https://github.com/llvm/llvm-project/issues/119900
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Rule: undef-to-poison
; Pass: vector-combine

define <4 x i32> @f(ptr align 16 dereferenceable(16) %p) nofree nosync {
  %x = load i32, ptr %p, align 16
  %v = insertelement <4 x i32> undef, i32 %x, i32 0
  %r = and <4 x i32> %v, <i32 -1, i32 0, i32 0, i32 0>
  ret <4 x i32> %r
}
