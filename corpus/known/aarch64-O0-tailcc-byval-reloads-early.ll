; RUN: llc -mtriple=aarch64-linux-gnu -O0 < %s
;
; What: the early reload of aarch64-O0-tailcc-reloads-before-stack-is-restored, after a byval argument
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Form-of: aarch64-O0-tailcc-reloads-before-stack-is-restored
; Needs-IR: tailcc

; INPUT @f: %p=m0+0 m0=00*32
define i64 @f(ptr %p) nounwind {
  call swifttailcc void @callee(ptr byval([17 x i8]) align 16 %p)
  ret i64 0
}

define swifttailcc void @callee(ptr byval([17 x i8]) align 16 %p) nounwind {
  ret void
}
