; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a coldcc function restores rdx, which holds the high half of its result
; Report: https://github.com/llvm/llvm-project/issues/72321
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %call = call coldcc i128 @callee()
  store i128 %call, ptr %p, align 16
  ret void
}

define coldcc i128 @callee() nounwind {
  ret i128 0
}
