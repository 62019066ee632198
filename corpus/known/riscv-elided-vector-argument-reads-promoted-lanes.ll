; RUN: llc -mtriple=riscv64-linux-gnu < %s
;
; What: the reused slots of elided-vector-argument-reads-promoted-lanes, on RISC-V
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: elided-pair-argument-loses-second-member
; Needs-IR: alloca <

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  call void @callee(i32 1, i32 1, i32 1, ptr %p, i32 1, i64 1, i32 1, i32 1, <2 x i32> splat (i32 1))
  ret void
}

define void @callee(i32 %x, i32 %y, i32 %z, ptr %p, i32 %z.2, i64 %z.3, i32 %z.4, i32 %z.5, <2 x i32> %z.6) nounwind {
  %slot = alloca <2 x i32>, align 1
  store <2 x i32> %z.6, ptr %slot, align 1
  %val = load <2 x i32>, ptr %slot, align 1
  store <2 x i32> %val, ptr %p, align 4
  ret void
}
