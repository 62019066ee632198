; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=haswell < %s
;
; What: the upper half of a split VP load, of which no lane is active, becomes an ordinary load and faults
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 22.1.8 23.1.4
; Good: 24.0.0
; Rule: fault
; Shape: vp.load
; Varies: masked.store load bool vp.store odd-lanes

; INPUT @f: %p=m0+160 m0=00*168
define void @f(ptr %p) nounwind {
  %p.minus160 = getelementptr i8, ptr %p, i64 -160
  %val = load <8 x i1>, ptr %p, align 1
  %and = and <8 x i1> %val, <i1 true, i1 true, i1 true, i1 false, i1 false, i1 false, i1 false, i1 false>
  call void @llvm.masked.store.v8i64.p0(<8 x i64> splat (i64 1), ptr align 8 %p, <8 x i1> %and)
  %val.2 = call <8 x i64> @llvm.vp.load.v8i64.p0(ptr align 8 %p, <8 x i1> %val, i32 3)
  store <8 x i64> %val.2, ptr %p.minus160, align 8
  ret void
}

declare void @llvm.masked.store.v8i64.p0(<8 x i64>, ptr, <8 x i1>)
declare <8 x i64> @llvm.vp.load.v8i64.p0(ptr, <8 x i1>, i32)
