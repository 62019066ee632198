; RUN: llc -mtriple=riscv64-linux-gnu -mattr=+v < %s
;
; What: the loads of two stack arguments are merged behind a store to the alloca that reuses one of their slots
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: DAG store merging

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1)
  ret void
}

define void @callee(ptr %p, i64 %x, i64 %y, i64 %z, i64 %z.2, i64 %z.3, i64 %z.4, i64 %z.5, i64 %z.6, i64 %z.7) nounwind {
  %slot = alloca i64, align 1
  store i64 %z.7, ptr %slot, align 1
  store i8 2, ptr %slot, align 1
  call void @callee.2(ptr %p, i64 2, i64 2, i64 2, i64 2, i64 2, i64 2, i64 2, i64 %z.6, i64 %z.7, ptr byval([1 x i64]) align 16 %p)
  ret void
}

define void @callee.2(ptr %p, i64 %x, i64 %y, i64 %z, i64 %z.2, i64 %z.3, i64 %z.4, i64 %z.5, i64 %z.6, i64 %z.7, ptr byval([1 x i64]) align 16 %q) nounwind {
  store i64 %z.7, ptr %p, align 8
  ret void
}
