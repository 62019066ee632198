; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+sve < %s
;
; What: a sign extension is folded into a masked load or gather, and the pass-through lanes stay unextended
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Shape: masked.load
; Shape: masked.gather
; Varies: scalable stepvector load odd-lanes
; Feature: +sve
; Needs-IR: = sext <

; INPUT @f: %p=m0+0 m0=80..87
define void @f(ptr %p) nounwind {
  %val = load <vscale x 2 x i8>, ptr %p, align 1
  %narrow = trunc <vscale x 2 x i8> %val to <vscale x 2 x i1>
  %val.2 = call <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr align 1 %p, <vscale x 2 x i1> %narrow, <vscale x 2 x i8> %val)
  %wide = sext <vscale x 2 x i8> %val.2 to <vscale x 2 x i16>
  store <vscale x 2 x i16> %wide, ptr %p, align 2
  ret void
}

declare <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr, <vscale x 2 x i1>, <vscale x 2 x i8>)
