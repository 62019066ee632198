; RUN: llc -mtriple=i686-linux-gnu -O0 < %s
;
; What: a fastcall callee with a 16-aligned byval argument pops 4 bytes where its caller expects 16
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x86-stdcall-aligned-byval-pops-less

; INPUT @f: %p=m0+240 m0=00*240
define void @f(ptr %p) nounwind {
  %p.minus240 = getelementptr i8, ptr %p, i32 -240
  call x86_fastcallcc void @callee(ptr byval([1 x i8]) align 16 %p.minus240)
  ret void
}

define x86_fastcallcc void @callee(ptr byval([1 x i8]) align 16 %p) nounwind {
  ret void
}
