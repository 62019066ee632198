; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a call under preserve_nonecc from a function that needs a base pointer is refused
; Kind: crash
; Bad: 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 19.1.7
; Message: Interference usage of base pointer
; Needs-IR: preserve_nonecc
; Note: this is a diagnostic and no abort, but the IR is valid, and 19.1.7 compiles it rightly

; INPUT @f: %x=0x0 %y=0x1
define i64 @f(i64 %x, i64 %y) nounwind {
  %slot = alloca i8, i64 %y, align 64
  store i8 1, ptr %slot, align 1
  %narrow = trunc i64 %x to i32
  call preserve_nonecc void @callee(i32 %narrow, i32 %narrow, <7 x float> zeroinitializer, <7 x float> zeroinitializer)
  ret i64 %x
}

define preserve_nonecc void @callee(i32 %x, i32 %y, <7 x float> %z, <7 x float> %z.2) nounwind {
  ret void
}
