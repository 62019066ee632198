; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: the tbl of aarch64-be-truncation-table-picks-wrong-bytes makes the mask of a masked store
; Form-of: aarch64-be-truncation-table-picks-wrong-bytes
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Shape: masked.store
; Needs-IR: = trunc <8 x i64>

; INPUT @f: %p=m0+0 m0=80..c7
define void @f(ptr %p) nounwind {
  %p5 = getelementptr i8, ptr %p, i64 5
  %val = load <8 x i64>, ptr %p5, align 1
  %narrow = trunc <8 x i64> %val to <8 x i1>
  call void @llvm.masked.store.v8i8.p0(<8 x i8> splat (i8 1), ptr align 1 %p, <8 x i1> %narrow)
  ret void
}

declare void @llvm.masked.store.v8i8.p0(<8 x i8>, ptr, <8 x i1>)
