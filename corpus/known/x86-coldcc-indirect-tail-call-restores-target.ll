; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: the restored registers of x86-coldcc-tail-call-restores-arguments include the one that holds the target
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-coldcc-tail-call-restores-arguments
; Needs-IR: tail call coldcc

; INPUT @f: %p=m0+0 %q=m1+4 %x=0x0 %y=0x0 m0=00*16 m1=00000000
define void @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %val = load { i64, i8, i32 }, ptr %p, align 1
  store ptr @callee, ptr %p, align 1
  %val.2 = load ptr, ptr %p, align 1
  %call = call coldcc i64 %val.2(ptr %p, i64 1, i64 %y, { i64, i8, i32 } %val, i64 1, i64 %x)
  ret void
}

define coldcc i64 @callee(ptr %p, i64 %x, i64 %y, { i64, i8, i32 } %z, i64 %z.2, i64 %z.3) nounwind {
  store ptr @callee.2, ptr %p, align 1
  %val = load ptr, ptr %p, align 1
  %call = musttail call coldcc i64 %val(ptr %p, i64 3, i64 3, { i64, i8, i32 } zeroinitializer, i64 3, i64 %z.2)
  ret i64 %call
}

define coldcc i64 @callee.2(ptr %p, i64 %x, i64 %y, { i64, i8, i32 } %z, i64 %z.2, i64 %z.3) nounwind {
  ret i64 3
}
