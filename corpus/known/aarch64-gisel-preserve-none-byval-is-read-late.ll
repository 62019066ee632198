; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: under preserve_nonecc a byval argument is not copied, so the object is read after a release in the callee
; Kind: access-trace
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: barrier-crossed
; Same-cause: aarch64-preserve-none-byval-crashes
; Needs-IR: preserve_nonecc

; INPUT @f: %p=m0+0 m0=00*24
define void @f(ptr %p) nounwind {
  call preserve_nonecc void @callee(ptr %p, ptr byval([1 x i64]) align 8 %p)
  ret void
}

define preserve_nonecc void @callee(ptr %p, ptr byval([1 x i64]) align 8 %q) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  store atomic i8 1, ptr %p1 release, align 1
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load i8, ptr %q, align 1
  store i8 %val, ptr %p16, align 1
  ret void
}
