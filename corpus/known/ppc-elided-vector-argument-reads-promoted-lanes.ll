; RUN: llc -mtriple=powerpc-linux-gnu < %s
;
; What: the reused slots of elided-vector-argument-reads-promoted-lanes, on PowerPC
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: elided-pair-argument-loses-second-member
; Needs-IR: alloca <

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i32 1, i32 1, i32 1, i32 1, i32 8, i32 8, <2 x i16> splat (i16 1))
  ret void
}

define void @callee(ptr %p, i32 %x, i32 %y, i32 %z, i32 %z.2, i32 %z.3, i32 %z.4, <2 x i16> %z.5) nounwind {
  %slot = alloca <2 x i16>, align 1
  store <2 x i16> %z.5, ptr %slot, align 1
  %val = load i16, ptr %slot, align 1
  store i16 %val, ptr %p, align 2
  ret void
}
