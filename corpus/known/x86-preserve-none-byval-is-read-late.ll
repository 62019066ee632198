; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: under preserve_nonecc a byval argument is not copied, so the object is read after a release in the callee
; Kind: access-trace
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Needs-IR: preserve_nonecc
; Needs-IR: byval
; Same-cause: x86-preserve-none-byval-is-not-copied

; INPUT @f: %p=m0+0 m0=00*24
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  call preserve_nonecc void @callee(ptr %p, ptr byval([1 x i16]) align 8 %p16)
  ret void
}

define preserve_nonecc void @callee(ptr %p, ptr byval([1 x i16]) align 8 %q) nounwind {
  %p2 = getelementptr i8, ptr %p, i64 2
  store atomic i8 1, ptr %p2 release, align 1
  %val = load i8, ptr %q, align 1
  store i8 %val, ptr %p, align 1
  ret void
}
