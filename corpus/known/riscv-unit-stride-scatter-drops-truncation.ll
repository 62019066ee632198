; RUN: llc -mtriple=riscv64-linux-gnu -O2 -mattr=+m,+a,+f,+d,+v -riscv-v-vector-bits-min=128 -target-abi=lp64d < %s
;
; What: scatter becomes a masked store of the untruncated vector
; Report: https://github.com/llvm/llvm-project/issues/89833
; Kind: wrong-code
; Bad: 18.1.4 18.1.8
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: masked.scatter vector
; Needs-IR: = trunc .*<

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %w = load <4 x i32>, ptr %m, align 4
  %v = trunc <4 x i32> %w to <4 x i16>
  %k = icmp ne <4 x i32> %w, zeroinitializer
  %ps = getelementptr i16, ptr %o, <4 x i64> <i64 0, i64 1, i64 2, i64 3>
  call void @llvm.masked.scatter.v4i16.v4p0(<4 x i16> %v, <4 x ptr> %ps, i32 2, <4 x i1> %k)
  ret void
}

declare void @llvm.masked.scatter.v4i16.v4p0(<4 x i16>, <4 x ptr>, i32, <4 x i1>)
