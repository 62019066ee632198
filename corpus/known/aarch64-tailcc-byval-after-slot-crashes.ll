; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: llc segfaults in the frame of a tailcc function with a slot, whose tail call has a byval argument
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: segmentation fault
; Needs-IR: tailcc

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  store ptr @callee, ptr %p, align 1
  ret void
}

define tailcc void @callee(ptr %p, i64 %x, i64 %y, i64 %z, i16 %z.2, i64 %z.3, i64 %z.4, i64 %z.5, i64 %z.6) nounwind {
entry:
  %slot = alloca i64, align 1
  call void @callee.2(ptr %slot)
  %narrow = trunc i64 %z to i1
  br i1 %narrow, label %block, label %block.2

block:
  ret void

block.2:
  tail call tailcc void @callee.3(i64 %y, i64 %x, ptr byval([5 x i32]) align 4 %p)
  ret void
}

define void @callee.2(ptr %p) nounwind {
  ret void
}

define tailcc void @callee.3(i64 %x, i64 %y, ptr byval([5 x i32]) align 4 %p) nounwind {
  ret void
}
