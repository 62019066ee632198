; RUN: llc -mtriple=riscv64-linux-gnu -O2 -mattr=+m,+a,+f,+d,+zve32x,+zvl128b -target-abi=lp64d < %s
;
; What: widening assumes a fixed length
; Report: https://github.com/llvm/llvm-project/issues/140198
; Kind: crash
; Bad: 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8
; Good: 14.0.6 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Message: scalable vector
; Shape: masked.load scalable
; Varies: load

; INPUT @f: %m=m0+65 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1a..5a,80..bf m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %t = trunc i32 %a to i1
  %k0 = insertelement <vscale x 1 x i1> poison, i1 %t, i32 0
  %k = shufflevector <vscale x 1 x i1> %k0, <vscale x 1 x i1> poison, <vscale x 1 x i32> zeroinitializer
  %src = getelementptr i8, ptr %m, i64 70
  %v = call <vscale x 1 x i16> @llvm.masked.load.nxv1i16.p0(ptr %src, i32 2, <vscale x 1 x i1> %k, <vscale x 1 x i16> poison)
  %e = extractelement <vscale x 1 x i16> %v, i32 0
  store i16 %e, ptr %o, align 2
  ret void
}

declare <vscale x 1 x i16> @llvm.masked.load.nxv1i16.p0(ptr, i32, <vscale x 1 x i1>, <vscale x 1 x i16>)
