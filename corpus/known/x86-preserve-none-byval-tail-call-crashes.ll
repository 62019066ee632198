; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: llc aborts on a tail call with a byval argument under preserve_nonecc
; Kind: crash
; Bad: 22.1.8
; Good: 19.1.7 20.1.8 21.1.8 23.1.4 24.0.0
; Message: aborted

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  call preserve_nonecc void @callee(ptr %p)
  ret void
}

define preserve_nonecc void @callee(ptr %p) nounwind {
  tail call preserve_nonecc void @callee.2(ptr byval([1 x i32]) align 16 %p)
  ret void
}

define preserve_nonecc void @callee.2(ptr byval([1 x i32]) align 16 %p) nounwind {
  ret void
}
