; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 < %s
;
; What: only one lane of a <2 x ptr> argument is put on the stack
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Form-of: s390x-bool-vector-on-stack-loses-half
; Needs-IR: x ptr>

; INPUT @f: %p=m0+0 m0=e0..ef
define void @f(ptr %p) nounwind {
  %val = load <2 x ptr>, ptr %p, align 1
  call void @callee(ptr %p, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> zeroinitializer, <2 x ptr> %val)
  ret void
}

define void @callee(ptr %p, <2 x ptr> %q, <2 x ptr> %r, <2 x ptr> %r.2, <2 x ptr> %r.3, <2 x ptr> %r.4, <2 x ptr> %r.5, <2 x ptr> %r.6, <2 x ptr> %r.7, <2 x ptr> %r.8) nounwind {
  store <2 x ptr> %r.8, ptr %p, align 1
  ret void
}
