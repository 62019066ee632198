; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a guaranteed tail call stores the stack part of an i256 without making room, over its caller's return address
; Report: https://github.com/llvm/llvm-project/pull/213811
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Needs-IR: tail call (swift)?tailcc

; INPUT @f:
define void @f() nounwind {
  call tailcc void @callee()
  ret void
}

define tailcc void @callee() nounwind {
  tail call tailcc void @callee.2(ptr null, i256 2)
  ret void
}

define tailcc void @callee.2(ptr %p, i256 %x) nounwind {
  ret void
}
