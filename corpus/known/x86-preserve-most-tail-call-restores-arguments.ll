; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: before a required tail call, a preserve_mostcc function restores the registers that hold the new arguments
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-tail-call-restores-arguments

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  call preserve_mostcc void @callee(ptr %p, i96 1)
  ret void
}

define preserve_mostcc void @callee(ptr %p, i96 %x) nounwind {
  musttail call preserve_mostcc void @callee.2(ptr %p, i96 0)
  ret void
}

define preserve_mostcc void @callee.2(ptr %p, i96 %x) nounwind {
  store i96 %x, ptr %p, align 16
  ret void
}
