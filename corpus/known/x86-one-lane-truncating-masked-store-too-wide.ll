; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mattr=+avx512f,+avx512vl,+avx512bw,+avx512dq < %s
;
; What: the scalar store keeps the untruncated width and overwrites the next lane
; Report: https://github.com/llvm/llvm-project/issues/179489
; Kind: wrong-code
; Bad: 22.1.0 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: masked.store vector
; Needs-IR: = trunc .*<

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %w = load <4 x i32>, ptr %m, align 4
  %v = trunc <4 x i32> %w to <4 x i16>
  call void @llvm.masked.store.v4i16.p0(<4 x i16> %v, ptr %o, i32 2, <4 x i1> <i1 0, i1 0, i1 1, i1 0>)
  ret void
}

declare void @llvm.masked.store.v4i16.p0(<4 x i16>, ptr, i32, <4 x i1>)

; INPUT @inserted: %p=m0+0 m0=90..97
define void @inserted(ptr %p) nounwind {
  %vec = insertelement <2 x i64> splat (i64 1), i64 1, i32 0
  %narrow = trunc <2 x i64> %vec to <2 x i8>
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %narrow, ptr align 1 %p, <2 x i1> <i1 true, i1 false>)
  ret void
}

declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
