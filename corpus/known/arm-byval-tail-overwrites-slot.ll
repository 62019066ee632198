; RUN: llc -mtriple=armv8a-linux-gnueabihf < %s
;
; What: the last bytes of a small byval argument are copied over a stack slot
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: arm-byval-in-registers-copies-tail-to-stack

; INPUT @f: %p=m0+0 m0=00*12
define void @f(ptr %p) nounwind {
  %slot = alloca [8 x i8], align 1
  store i8 1, ptr %slot, align 1
  call void @callee(ptr byval([5 x i16]) align 2 %p)
  %val = load i8, ptr %slot, align 1
  store i8 %val, ptr %p, align 1
  ret void
}

define void @callee(ptr byval([5 x i16]) align 2 %p) nounwind {
  ret void
}
