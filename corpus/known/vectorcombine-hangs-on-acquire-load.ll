; RUN: opt -mtriple=x86_64-linux-gnu -passes=vector-combine -S < %s
;
; What: an acquire vector load is scalarized for ever, because the original cannot be erased
; Report: https://github.com/llvm/llvm-project/pull/200263
; Kind: hang
; Bad: 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Pass: vector-combine
; Shape: atomic vector
; Varies: seq_cst

define i64 @f(ptr %p) {
  %v = load atomic <2 x i64>, ptr %p acquire, align 16
  %a = extractelement <2 x i64> %v, i32 0
  %b = extractelement <2 x i64> %v, i32 1
  %r = xor i64 %a, %b
  ret i64 %r
}
