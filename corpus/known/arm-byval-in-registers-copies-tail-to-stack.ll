; RUN: llc -mtriple=armv8a-linux-gnueabihf -O3 < %s
;
; What: the last bytes of a small byval argument are copied to the stack, where no room was made for them
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=00*8
define i64 @f(ptr %p) nounwind {
  call void @callee(ptr byval([5 x i8]) align 4 %p)
  ret i64 0
}

define void @callee(ptr byval([5 x i8]) align 4 %p) nounwind {
  ret void
}
