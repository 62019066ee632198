; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a swifttailcc function that ends in a sibling call to a C function does not pop its stack arguments
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Needs-IR: tailcc

; INPUT @f:
define void @f() nounwind {
  call swifttailcc void @callee(i32 1, i128 1, i32 1, i128 1, i32 1)
  ret void
}

define swifttailcc void @callee(i32 %x, i128 %y, i32 %z, i128 %z.2, i32 %z.3) nounwind {
  tail call void @callee.2()
  ret void
}

define void @callee.2() nounwind {
  ret void
}
