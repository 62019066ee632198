; RUN: llc -mtriple=i686-linux-gnu < %s
;
; What: a volatile load becomes the pushes of an argument, below a later volatile load
; Kind: access-trace
; Rule: volatile-changed
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: x86-cf-opt

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  %val = load volatile i256, ptr %p, align 32
  %val.2 = load volatile i8, ptr %p, align 1
  call void @callee(i256 %val)
  ret void
}

define void @callee(i256 %x) nounwind {
  ret void
}
