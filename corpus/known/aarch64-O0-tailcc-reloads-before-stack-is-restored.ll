; RUN: llc -mtriple=aarch64-linux-gnu -O0 < %s
;
; What: at -O0 a spilled value is reloaded after a tailcc callee has popped its arguments, before the stack pointer is moved back
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 24.0.0
; Good: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Note: https://github.com/llvm/llvm-project/issues/60972, which is closed, has a spill in the same place
; Needs-IR: tailcc

; INPUT @f:
define i64 @f() nounwind {
  call tailcc void @callee(i32 1, i128 2, i32 3, i128 4, i32 5, i128 6)
  ret i64 0
}

define tailcc void @callee(i32 %x, i128 %y, i32 %z, i128 %z.2, i32 %z.3, i128 %z.4) nounwind {
  ret void
}
