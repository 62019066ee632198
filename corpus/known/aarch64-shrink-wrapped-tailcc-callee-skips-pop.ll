; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a swifttailcc function pops its stack arguments on one path only, when its epilogue is shrink-wrapped
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Needs-IR: tailcc

; INPUT @f: %x=0x0
define void @f(i64 %x) nounwind {
  call swifttailcc void @callee(i64 1, i64 %x, i64 1, i16 1, i64 1, i64 1, i64 1, i8 6, i64 1)
  ret void
}

define swifttailcc void @callee(i64 %x, i64 %y, i64 %z, i16 %z.2, i64 %z.3, i64 %z.4, i64 %z.5, i8 %z.6, i64 %z.7) nounwind {
entry:
  %narrow = trunc i64 %y to i1
  br i1 %narrow, label %block, label %block.2

block:
  %inttoptr = inttoptr i64 %x to ptr
  store i8 1, ptr %inttoptr, align 1
  ret void

block.2:
  ret void
}
