; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a coldcc function restores rdx and rcx, which hold members of its result
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-restores-result-register
; Needs-IR: coldcc

; INPUT @f:
define { i32, i64, i16 } @f() nounwind {
  %call = call coldcc { i32, i64, i16 } @callee()
  ret { i32, i64, i16 } %call
}

define coldcc { i32, i64, i16 } @callee() nounwind {
  ret { i32, i64, i16 } zeroinitializer
}
