; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: GlobalISel passes a byval argument under preserve_nonecc as a plain pointer
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Same-cause: aarch64-preserve-none-byval-crashes

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  call preserve_nonecc void @callee(ptr byval([1 x i16]) align 16 %p)
  ret void
}

define preserve_nonecc void @callee(ptr byval([1 x i16]) align 16 %p) nounwind {
  store i8 1, ptr %p, align 1
  ret void
}
