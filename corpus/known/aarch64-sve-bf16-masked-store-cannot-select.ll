; RUN: llc -mtriple=aarch64-linux-gnu -O2 -mattr=+sve,+bf16 < %s
;
; What: fixed-length bfloat masked store is not lowered
; Report: https://github.com/llvm/llvm-project/pull/208744
; Kind: crash
; Bad: 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 23.1.4 24.0.0
; Origin: collected
; Message: Cannot select: masked_store
; Shape: masked.store bfloat
; Varies: odd-lanes bitcast bool

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..bf,8a418b41b841a7418b41a841efc09c41,d0..ff,00..3f m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %src = getelementptr i8, ptr %m, i64 64
  %v = load <8 x bfloat>, ptr %src, align 2
  %sel = load <8 x i8>, ptr %m, align 1
  %k = icmp ne <8 x i8> %sel, zeroinitializer
  call void @llvm.masked.store.v8bf16.p0(<8 x bfloat> %v, ptr %o, i32 2, <8 x i1> %k)
  ret void
}

declare void @llvm.masked.store.v8bf16.p0(<8 x bfloat>, ptr, i32, <8 x i1>)
