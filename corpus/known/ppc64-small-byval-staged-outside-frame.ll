; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: a 6-byte byval argument is put together in a parameter save area that the frame lacks, over the saved link register
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  call void @callee(i32 1, ptr %p, ptr byval([3 x i16]) align 2 %p)
  ret void
}

define void @callee(i32 %x, ptr %p, ptr byval([3 x i16]) align 2 %q) nounwind {
  ret void
}
