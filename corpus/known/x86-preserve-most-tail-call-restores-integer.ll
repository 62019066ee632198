; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a preserve_mostcc function restores the register of the argument of its required tail call
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-tail-call-restores-arguments
; Needs-IR: musttail

; INPUT @f:
define i64 @f() nounwind {
  %call = call preserve_mostcc i64 @callee(i32 0)
  ret i64 %call
}

define preserve_mostcc i64 @callee(i32 %x) nounwind {
  %call = musttail call preserve_mostcc i64 @callee.2(i32 1)
  ret i64 %call
}

define preserve_mostcc i64 @callee.2(i32 %x) nounwind {
  %wide = zext i32 %x to i64
  ret i64 %wide
}
