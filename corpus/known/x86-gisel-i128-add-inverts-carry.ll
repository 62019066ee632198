; RUN: llc -mtriple=x86_64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the carry of a 128-bit addition is turned back into a flag the wrong way round
; Report: https://github.com/llvm/llvm-project/pull/199261
; Fix: https://github.com/llvm/llvm-project/pull/199261
; Kind: wrong-code
; Bad: 22.1.8
; Good: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 23.1.4 24.0.0
; Shape: i128
; Shape: odd-width load
; Needs-IR: = (add|sub|mul) .*i(6[5-9]|[7-9]\d|\d{3})\b

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load i128, ptr %p, align 16
  %add = add i128 %val, 1
  store i128 %add, ptr %p, align 16
  ret void
}
