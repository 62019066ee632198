; RUN: llc -mtriple=i686-linux-gnu -O3 < %s
;
; What: a tailcc caller counts on 44 bytes being popped for arguments with a double, and the callee pops 28
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Same-cause: x86-tailcc-wide-arguments-clobber-stack
; Needs-IR: tailcc

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call tailcc void @callee(ptr %p, float 0.0, float 0.0, float 0.0, double 0.0, i8 0, i8 1)
  ret void
}

define tailcc void @callee(ptr %p, float %x, float %y, float %z, double %z.2, i8 %z.3, i8 %z.4) nounwind {
  ret void
}
