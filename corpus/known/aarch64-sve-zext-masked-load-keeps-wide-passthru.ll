; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+sve -aarch64-sve-vector-bits-min=256 < %s
;
; What: a zero extension is folded into a masked load or gather, and the pass-through lanes keep their high bits
; Kind: wrong-code
; Bad: 15.0.6 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 14.0.6
; Shape: masked.load
; Shape: masked.gather
; Feature: +sve
; Needs-IR: = zext <

; INPUT @f: %p=m0+0 %x=0x41e1 m0=00*8
define void @f(ptr %p, i64 %x) nounwind {
  %val = load <vscale x 2 x i8>, ptr %p, align 1
  %narrow = trunc <vscale x 2 x i8> %val to <vscale x 2 x i1>
  %narrow.2 = trunc i64 %x to i8
  %vec = insertelement <vscale x 2 x i8> splat (i8 1), i8 %narrow.2, i32 0
  %val.2 = call <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr align 1 %p, <vscale x 2 x i1> %narrow, <vscale x 2 x i8> %vec)
  %wide = zext <vscale x 2 x i8> %val.2 to <vscale x 2 x i16>
  store <vscale x 2 x i16> %wide, ptr %p, align 2
  ret void
}

declare <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr, <vscale x 2 x i1>, <vscale x 2 x i8>)

; INPUT @gather: %p=m0+0 m0=00*8
define void @gather(ptr %p) nounwind {
  %addr = getelementptr i16, ptr %p, <2 x i8> splat (i8 3)
  %cast = bitcast i32 1268051833 to <2 x i16>
  %val = call <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr> align 2 %addr, <2 x i1> <i1 true, i1 false>, <2 x i16> %cast)
  %wide = zext <2 x i16> %val to <2 x i32>
  store <2 x i32> %wide, ptr %p, align 4
  ret void
}

declare <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr>, <2 x i1>, <2 x i16>)
