; RUN: llc -mtriple=aarch64-linux-gnu -O2 -mattr=+sve < %s
;
; What: widening assumes a fixed length
; Report: https://github.com/llvm/llvm-project/pull/204620
; Kind: crash
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Message: scalable vector
; Shape: masked.gather scalable
; Varies: load stepvector

; INPUT @f: %m=m0+65 %o=m1+64 %a=0x0 %b=0xf02c2070 %c=0x8ed861d9 m0=1a..5a,80..bf m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %i = sext i32 %a to i64
  %i0 = insertelement <vscale x 1 x i64> poison, i64 %i, i32 0
  %ix = shufflevector <vscale x 1 x i64> %i0, <vscale x 1 x i64> poison, <vscale x 1 x i32> zeroinitializer
  %k = icmp ne <vscale x 1 x i64> %ix, zeroinitializer
  %ps = getelementptr i64, ptr %m, <vscale x 1 x i64> %ix
  %v = call <vscale x 1 x i64> @llvm.masked.gather.nxv1i64.nxv1p0(<vscale x 1 x ptr> %ps, i32 8, <vscale x 1 x i1> %k, <vscale x 1 x i64> zeroinitializer)
  %e = extractelement <vscale x 1 x i64> %v, i32 0
  store i64 %e, ptr %o, align 8
  ret void
}

declare <vscale x 1 x i64> @llvm.masked.gather.nxv1i64.nxv1p0(<vscale x 1 x ptr>, i32, <vscale x 1 x i1>, <vscale x 1 x i64>)
