; RUN: llc -mtriple=i686-linux-gnu < %s
;
; What: an acquire load becomes the push of an argument, below a later load
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: barrier-crossed
; Pass: x86-cf-opt
; Same-cause: x86-call-frame-pushes-sink-volatile-load

; INPUT @f: %p=m0+0 %q=m1+0 m0=00000000 m1=00000000
define i8 @f(ptr %p, ptr %q) nounwind {
  %val = load atomic i32, ptr %q acquire, align 4
  %val.2 = load i8, ptr %p, align 1
  call void @callee(i32 %val, i32 1)
  ret i8 %val.2
}

define void @callee(i32 %x, i32 %y) nounwind {
  ret void
}
