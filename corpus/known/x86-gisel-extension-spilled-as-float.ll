; RUN: llc -mtriple=x86_64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: an extension to 32 bits gets a register class that also holds rbp, and is spilled with movss, which saves another register
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 15.0.6 23.1.4 24.0.0
; Shape: call
; Varies: alloca
; Needs-IR: = (trunc|zext|sext)\b

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x0 m0=00000000 m1=00000000
define void @f(ptr %p, ptr %q, i64 %x) nounwind {
  %slot = alloca [7 x i8], align 64
  %val = load i16, ptr %p, align 2
  call void @callee()
  %narrow = trunc i64 %x to i8
  %addr = getelementptr i8, ptr %slot, i64 4
  store i8 %narrow, ptr %addr, align 1
  store i8 3, ptr %q, align 1
  %narrow.2 = trunc i16 %val to i8
  call void @callee.2(ptr %slot, i8 %narrow.2)
  %val.2 = load i8, ptr %slot, align 1
  store i8 %val.2, ptr %q, align 1
  %addr.2 = getelementptr i8, ptr %slot, i64 4
  %val.3 = load i8, ptr %addr.2, align 1
  store i8 %val.3, ptr %p, align 1
  ret void
}

define void @callee() nounwind {
  ret void
}

define void @callee.2(ptr %p, i8 %x) nounwind {
  store i8 %x, ptr %p, align 1
  ret void
}
