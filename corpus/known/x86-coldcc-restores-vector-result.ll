; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a coldcc function restores xmm0, which holds its result
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-restores-result-register

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %call = call coldcc <4 x i32> @callee(<4 x i64> splat (i64 1))
  store <4 x i32> %call, ptr %p, align 4
  ret void
}

define coldcc <4 x i32> @callee(<4 x i64> %x) nounwind {
  ret <4 x i32> zeroinitializer
}
