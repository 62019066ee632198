; RUN: llc -mtriple=aarch64_be-linux-gnu -O2 < %s
;
; What: compare-to-bitmask uses little-endian bit weights, so the scalarised store writes mirrored lanes
; Report: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/AArch64/vector-to-scalar-bitmask.ll
; Kind: wrong-code
; Bad: 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 22.1.0 22.1.8
; Origin: collected

define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %src = getelementptr i8, ptr %m, i64 64
  %v = load <8 x i8>, ptr %src, align 1
  %sel = load <8 x i8>, ptr %m, align 1
  %k = icmp ne <8 x i8> %sel, zeroinitializer
  call void @llvm.masked.store.v8i8.p0(<8 x i8> %v, ptr %o, i32 1, <8 x i1> %k)
  ret void
}

declare void @llvm.masked.store.v8i8.p0(<8 x i8>, ptr, i32, <8 x i1>)
