; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a vp.scatter without an align attribute is expanded with the preferred alignment of its lanes, and not that of the ABI
; Kind: memory-operand
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: false-alignment
; Architectures: any
; Needs-IR: vp\.scatter

; INPUT @f: %p=m0+1 m0=00*8
define void @f(ptr %p) nounwind {
  %lanes = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 2>
  call void @llvm.vp.scatter.v2i8.v2p0(<2 x i8> splat (i8 1), <2 x ptr> %lanes, <2 x i1> splat (i1 true), i32 2)
  ret void
}

declare void @llvm.vp.scatter.v2i8.v2p0(<2 x i8>, <2 x ptr>, <2 x i1>, i32)
