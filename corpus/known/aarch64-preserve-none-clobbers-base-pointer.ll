; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the base pointer x19 is used after a call under preserve_nonecc, whose callee has changed it
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 %x=0x92 m0=00000000
define void @f(ptr %p, i64 %x) nounwind {
  %slot = alloca [1 x i8], align 32
  %and = and i64 %x, 16
  %slot.2 = alloca i8, i64 %and, align 1
  store i8 1, ptr %slot.2, align 1
  call void @llvm.lifetime.start.p0(ptr %slot)
  call preserve_nonecc void @callee(ptr %p)
  store i8 1, ptr %p, align 1
  ret void
}

define preserve_nonecc void @callee(ptr %p) nounwind {
  %val = load i8, ptr %p, align 1
  call void @callee.2()
  store i8 %val, ptr %p, align 1
  ret void
}

define void @callee.2() nounwind {
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
