; RUN: opt -mtriple=x86_64-linux-gnu '-passes=instcombine<no-verify-fixpoint>' -S < %s
;
; What: a masked load from dereferenceable memory becomes a plain one with its alignment, which need not hold if no lane is active
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: fault
; Pass: instcombine
; Note: https://github.com/llvm/llvm-project/pull/221018 mends the same mistake in InferAlignment

; INPUT @f: %p=m0+24 %q=m0+0 m0=00*148
define void @f(ptr %p, ptr align 4 dereferenceable(147) %q) nounwind {
  %val = load <3 x i1>, ptr %p, align 1
  %val.2 = call <3 x i32> @llvm.masked.load.v3i32.p0(ptr align 16 %q, <3 x i1> %val, <3 x i32> splat (i32 1))
  store <3 x i32> %val.2, ptr %p, align 4
  ret void
}

declare <3 x i32> @llvm.masked.load.v3i32.p0(ptr, <3 x i1>, <3 x i32>)
