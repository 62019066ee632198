; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: a <3 x i32> that arrives on the stack and is passed on cannot be selected
; Report: https://github.com/llvm/llvm-project/pull/199412
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: Cannot select: truncate

; INPUT @f:
define void @f() nounwind {
  call void @callee(double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, <3 x i32> splat (i32 1))
  ret void
}

define void @callee(double %x, double %y, double %z, double %z.2, double %z.3, double %z.4, double %z.5, double %z.6, <3 x i32> %z.7) nounwind {
  call void @callee.2(<3 x i32> %z.7)
  ret void
}

define void @callee.2(<3 x i32> %x) nounwind {
  ret void
}
