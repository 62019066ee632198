; RUN: llc -mtriple=riscv64-linux-gnu -O2 -mattr=+m,+a,+f,+d,+v -riscv-v-vector-bits-min=128 -target-abi=lp64d < %s
;
; What: the memory operand names the base pointer although the load reads below it
; Report: https://github.com/llvm/llvm-project/issues/82657
; Kind: memory-operand
; Bad: 16.0.6 17.0.6 18.1.4 18.1.8
; Good: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: vp.strided.load
; Varies: odd-lanes scalable

define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %hi = getelementptr i8, ptr %m, i64 96
  %lo = getelementptr i8, ptr %m, i64 80
  store i32 %a, ptr %lo, align 4
  %v = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i64(ptr align 4 %hi, i64 -8, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 4)
  store <4 x i32> %v, ptr %o, align 4
  ret void
}

declare <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i64(ptr, i64, <4 x i1>, i32)
