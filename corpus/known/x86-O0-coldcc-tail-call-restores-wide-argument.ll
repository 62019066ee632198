; RUN: llc -mtriple=x86_64-linux-gnu -O0 < %s
;
; What: at -O0, a coldcc function restores the registers of an i192 before its required tail call
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-tail-call-restores-arguments
; Needs-IR: musttail

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  call coldcc void @callee(ptr %p, i192 0)
  ret void
}

define coldcc void @callee(ptr %p, i192 %x) nounwind {
  musttail call coldcc void @callee.2(ptr %p, i192 1)
  ret void
}

define coldcc void @callee.2(ptr %p, i192 %x) nounwind {
  store i192 %x, ptr %p, align 32
  ret void
}
