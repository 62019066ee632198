; RUN: llc -mtriple=mips-linux-gnu < %s
;
; What: an alloca reuses the slot of a stack argument, which is loaded only after the alloca was overwritten
; Kind: wrong-code
; Bad: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i32 0, i128 3, i32 1)
  ret void
}

define void @callee(ptr %p, i32 %x, i128 %y, i32 %z) nounwind {
entry:
  %slot = alloca i32, align 4
  store i32 %z, ptr %slot, align 4
  store i8 1, ptr %slot, align 1
  %narrow = trunc i32 %x to i1
  br i1 %narrow, label %block, label %block.2

block:
  ret void

block.2:
  store i32 %z, ptr %p, align 4
  ret void
}
