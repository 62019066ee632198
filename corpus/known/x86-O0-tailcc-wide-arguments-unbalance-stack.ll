; RUN: llc -mtriple=x86_64-linux-gnu -O0 < %s
;
; What: at -O0 a tailcc caller makes 40 bytes of room for i128 arguments, and the callee pops 24
; Same-cause: x86-tailcc-wide-arguments-clobber-stack
; Kind: wrong-code
; Bad: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call tailcc void @callee(ptr %p, i64 1, i128 1, i128 1, i128 1, i32 9)
  ret void
}

define tailcc void @callee(ptr %p, i64 %x, i128 %y, i128 %z, i128 %z.2, i32 %z.3) nounwind {
  ret void
}
