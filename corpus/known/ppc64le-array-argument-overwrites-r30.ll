; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: the last member of an array argument is stored over the saved r30
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc64-arguments-stored-outside-frame
; Needs-IR: \[\d+ x 

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call void @callee(i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i8 1, [4 x i32] zeroinitializer)
  store i8 1, ptr %p, align 1
  ret void
}

define void @callee(i64 %x, i64 %y, i64 %z, i64 %z.2, i64 %z.3, i64 %z.4, i8 %z.5, [4 x i32] %z.6) nounwind {
  ret void
}
