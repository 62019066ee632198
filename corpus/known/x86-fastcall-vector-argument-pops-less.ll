; RUN: llc -mtriple=i686-linux-gnu -mcpu=pentium4 < %s
;
; What: a fastcall callee with a vector on the stack pops 20 bytes where its caller expects 32
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Form-of: x86-stdcall-aligned-byval-pops-less
; Needs-IR: x86_fastcallcc

; INPUT @f:
define void @f() nounwind {
  call x86_fastcallcc void @callee(<16 x half> zeroinitializer, <16 x half> zeroinitializer, i32 10)
  ret void
}

define x86_fastcallcc void @callee(<16 x half> %x, <16 x half> %y, i32 %z) nounwind {
  ret void
}
