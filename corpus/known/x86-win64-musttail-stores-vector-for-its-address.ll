; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a required win64cc tail call stores an indirect vector argument where its address belongs
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+4 m0=00000000
define void @f(ptr %p) nounwind {
  call win64cc void @callee(ptr %p, i32 2, { i16, i64, i64 } zeroinitializer, <7 x i16> splat (i16 1))
  ret void
}

define win64cc void @callee(ptr %p, i32 %x, { i16, i64, i64 } %y, <7 x i16> %z) nounwind {
  musttail call win64cc void @callee.2(ptr %p, i32 2, { i16, i64, i64 } zeroinitializer, <7 x i16> splat (i16 1))
  ret void
}

define win64cc void @callee.2(ptr %p, i32 %x, { i16, i64, i64 } %y, <7 x i16> %z) nounwind {
  ret void
}
