; RUN: llc -mtriple=i686-linux-gnu -O3 < %s
;
; What: a stdcall callee with an i128 argument pops 20 bytes where its caller expects 32
; Kind: wrong-code
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Form-of: x86-stdcall-aligned-byval-pops-less
; Needs-IR: x86_(std|fast|this)callcc

; INPUT @f:
define void @f() nounwind {
  call void @callee()
  ret void
}

define void @callee() nounwind {
  call x86_stdcallcc void @callee.2(i128 1, ptr null)
  ret void
}

define x86_stdcallcc void @callee.2(i128 %x, ptr %p) nounwind {
  ret void
}
