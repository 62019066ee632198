; RUN: opt -mtriple=x86_64-linux-gnu -passes=vector-combine -S < %s
;
; What: an atomic vector load is split into plain loads of its lanes
; Report: https://github.com/llvm/llvm-project/pull/200263
; Kind: access-trace
; Bad: 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Rule: atomic-changed
; Pass: vector-combine

define i64 @f(ptr %p) {
  %v = load atomic <2 x i64>, ptr %p unordered, align 16
  %a = extractelement <2 x i64> %v, i32 0
  %b = extractelement <2 x i64> %v, i32 1
  %r = xor i64 %a, %b
  ret i64 %r
}
