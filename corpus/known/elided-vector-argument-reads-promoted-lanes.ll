; RUN: llc -mtriple=riscv32-linux-gnu < %s
;
; What: an alloca reuses the slots of a <2 x i16> stack argument, whose lanes lie 4 bytes apart
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: elided-pair-argument-loses-second-member
; Architectures: any

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, <2 x i16> splat (i16 1))
  ret void
}

define void @callee(ptr %p, i32 %x, i32 %y, i32 %z, i32 %z.2, i32 %z.3, i32 %z.4, i32 %z.5, <2 x i16> %z.6) nounwind {
  %slot = alloca <2 x i16>, align 4
  store <2 x i16> %z.6, ptr %slot, align 2
  %val = load <2 x i16>, ptr %slot, align 2
  store <2 x i16> %val, ptr %p, align 2
  ret void
}
