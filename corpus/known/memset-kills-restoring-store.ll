; RUN: llc -mtriple=riscv64-linux-gnu -O2 -target-abi=lp64 -mattr=+v -riscv-v-vector-bits-max=128 < %s
;
; What: a load saved before a memset and stored back after it is removed as a no-op
; Report: https://github.com/llvm/llvm-project/pull/83017
; Kind: wrong-code
; Bad: 18.1.4 18.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: load memset

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff,00..3f m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %a = getelementptr inbounds i8, ptr %p, i64 70
  %v = load i16, ptr %a, align 2
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 80, i1 false)
  store i16 %v, ptr %a, align 2
  ret i64 0
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
