; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: a fastcc callee stores its byval argument to a parameter save area that its caller has not made
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  call fastcc void @callee(i64 0, <8 x i16> splat (i16 2), ptr byval([5 x i32]) align 16 %p, i128 0)
  ret void
}

define fastcc void @callee(i64 %x, <8 x i16> %y, ptr byval([5 x i32]) align 16 %p, i128 %z) nounwind {
  ret void
}
