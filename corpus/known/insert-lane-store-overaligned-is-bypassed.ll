; RUN: llc -mtriple=loongarch64-linux-gnu -mattr=-lsx < %s
;
; What: the false alignment of insert-lane-store-claims-vector-alignment lets an older value be forwarded past the store of the lane
; Report: https://github.com/llvm/llvm-project/pull/215895
; Fix: https://github.com/llvm/llvm-project/pull/215895
; Same-cause: insert-lane-store-overaligned-reorders-load
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 16.0.6 23.1.4 24.0.0
; Rule: wrong-memory
; Shape: alloca insertelement variable-lane vector
; Architectures: any

; INPUT @f: %p=m0+0 %x=0x1 m0=00*16
define void @f(ptr %p, i64 %x) nounwind {
  %slot = alloca [64 x i8], align 64
  store i128 -107263597588656051115388873015057095708, ptr %slot, align 16
  %val = load <2 x i64>, ptr %slot, align 8
  %vec = insertelement <2 x i64> %val, i64 0, i64 %x
  store <2 x i64> %vec, ptr %slot, align 8
  %val.2 = load i128, ptr %slot, align 16
  store i128 %val.2, ptr %p, align 16
  ret void
}
