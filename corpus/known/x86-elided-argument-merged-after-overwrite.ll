; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=x86-64-v4 < %s
;
; What: the merged loads of riscv-elided-argument-merged-after-overwrite, on x86
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: DAG store merging
; Form-of: riscv-elided-argument-merged-after-overwrite

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i64 0, i8 1, i16 1, i64 1, i64 1, i64 1, i64 1)
  ret void
}

define void @callee(ptr %p, i64 %x, i8 %y, i16 %z, i64 %z.2, i64 %z.3, i64 %z.4, i64 %z.5) nounwind {
  %slot = alloca i64, align 8
  store i64 %z.5, ptr %slot, align 8
  call void @callee.2()
  store i8 2, ptr %slot, align 1
  call void @callee.3(ptr %p, i64 2, i8 2, i16 2, i64 2, i64 2, i64 %z.4, i64 %z.5)
  ret void
}

define void @callee.2() nounwind {
  ret void
}

define void @callee.3(ptr %p, i64 %x, i8 %y, i16 %z, i64 %z.2, i64 %z.3, i64 %z.4, i64 %z.5) nounwind {
  store i64 %z.5, ptr %p, align 8
  ret void
}
