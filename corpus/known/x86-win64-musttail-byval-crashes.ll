; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: llc aborts on a required win64cc tail call with a byval argument
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Needs-IR: musttail call win64cc

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  call win64cc void @callee(ptr %p, ptr byval([1 x i64]) align 8 %p)
  ret void
}

define win64cc void @callee(ptr %p, ptr byval([1 x i64]) align 8 %q) nounwind {
  musttail call win64cc void @callee.2(ptr %p, ptr byval([1 x i64]) align 8 %p)
  ret void
}

define win64cc void @callee.2(ptr %p, ptr byval([1 x i64]) align 8 %q) nounwind {
  ret void
}
