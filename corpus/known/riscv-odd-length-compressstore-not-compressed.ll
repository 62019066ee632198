; RUN: llc -mtriple=riscv64-linux-gnu -O2 -mattr=+m,+a,+f,+d,+v -riscv-v-vector-bits-min=128 -target-abi=lp64d < %s
;
; What: widening turns compressstore into a plain masked store
; Report: https://github.com/llvm/llvm-project/issues/193277
; Kind: wrong-code
; Bad: 21.1.8 22.1.0 22.1.8
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8
; Origin: collected

define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %src = getelementptr i8, ptr %m, i64 64
  %v = load <6 x i16>, ptr %src, align 2
  %sel = load <6 x i8>, ptr %m, align 1
  %k = icmp ne <6 x i8> %sel, zeroinitializer
  call void @llvm.masked.compressstore.v6i16(<6 x i16> %v, ptr align 2 %o, <6 x i1> %k)
  ret void
}

declare void @llvm.masked.compressstore.v6i16(<6 x i16>, ptr, <6 x i1>)
