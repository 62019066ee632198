; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: the false alignment of scalarized-pointer-lanes-claim-vector-alignment lets merged lanes use movaps, which faults
; Same-cause: scalarized-pointer-lanes-claim-vector-alignment
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: fault
; Pass: DAG store merging
; Shape: masked.store

; INPUT @f: %p=m0+0 m0=00*128
define void @f(ptr %p) nounwind {
  %p80 = getelementptr i8, ptr %p, i64 80
  %p109 = getelementptr i8, ptr %p, i64 109
  store i32 1, ptr %p109, align 1
  call void @llvm.vp.store.v8p0.p0(<8 x ptr> zeroinitializer, ptr align 16 %p80, <8 x i1> splat (i1 true), i32 5)
  ret void
}

declare void @llvm.vp.store.v8p0.p0(<8 x ptr>, ptr, <8 x i1>, i32)
