; RUN: llc -mtriple=armv8a-linux-gnueabihf -O0 < %s
;
; What: at -O0 a spilled value is reloaded after a tailcc callee has popped its arguments, before the stack pointer is moved back
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Same-cause: aarch64-O0-tailcc-reloads-before-stack-is-restored
; Needs-IR: tailcc

; INPUT @f: %p=m0+0 %x=0x9107aecdb3bdd675 m0=00000000
define i64 @f(ptr %p, i64 %x) nounwind {
  call tailcc void @callee(i32 1, i192 0)
  store ptr null, ptr %p, align 1
  store i8 1, ptr %p, align 1
  ret i64 %x
}

define tailcc void @callee(i32 %x, i192 %y) nounwind {
  ret void
}
