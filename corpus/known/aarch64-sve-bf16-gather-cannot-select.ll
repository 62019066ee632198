; RUN: llc -mtriple=aarch64-linux-gnu -O2 -mattr=+sve,+bf16 -aarch64-sve-vector-bits-min=256 < %s
;
; What: fixed-length bfloat gather is not lowered
; Report: https://github.com/llvm/llvm-project/pull/210273
; Kind: crash
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Message: Cannot select: masked_gather
; Shape: masked.gather bfloat
; Varies: odd-lanes extractelement

; INPUT @f: %m=m0+256 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=5b..ff,00..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %ix = load <8 x i8>, ptr %m, align 1
  %k = icmp ne <8 x i8> %ix, zeroinitializer
  %ps = getelementptr bfloat, ptr %m, <8 x i8> %ix
  %v = call <8 x bfloat> @llvm.masked.gather.v8bf16.v8p0(<8 x ptr> %ps, i32 2, <8 x i1> %k, <8 x bfloat> zeroinitializer)
  store <8 x bfloat> %v, ptr %o, align 2
  ret void
}

declare <8 x bfloat> @llvm.masked.gather.v8bf16.v8p0(<8 x ptr>, i32, <8 x i1>, <8 x bfloat>)
