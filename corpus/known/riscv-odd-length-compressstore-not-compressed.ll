; RUN: llc -mtriple=riscv64-linux-gnu -O2 -mattr=+m,+a,+f,+d,+v -riscv-v-vector-bits-min=128 -target-abi=lp64d < %s
;
; What: widening turns compressstore into a plain masked store
; Report: https://github.com/llvm/llvm-project/issues/193277
; Kind: wrong-code
; Bad: 21.1.8 22.1.0 22.1.8
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: masked.compressstore odd-lanes

; INPUT @f: %m=m0+64 %o=m0+64 %a=0x7f219dd4 %b=0x626ef7c7 %c=0xffff8000 m0=000000000000e7010000000009d700000000010a,00*19,ff0000000000008d00ff00010100ff,00*10,87000400000000ff0000000093000008,00*10,ff00000100000000000000a10101,00*8,ff00f1800001000001000000000001,00*19,840000000000ff00000003000000ff,00*8,0200200000000000000006000001,00*11,08008c00000000ea0000010000000100b300ad00010001ff01000100000000000001000c000c01000100000000008600ac000000f7,00*9
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %src = getelementptr i8, ptr %m, i64 64
  %v = load <6 x i16>, ptr %src, align 2
  %sel = load <6 x i8>, ptr %m, align 1
  %k = icmp ne <6 x i8> %sel, zeroinitializer
  call void @llvm.masked.compressstore.v6i16(<6 x i16> %v, ptr align 2 %o, <6 x i1> %k)
  ret void
}

declare void @llvm.masked.compressstore.v6i16(<6 x i16>, ptr, <6 x i1>)
