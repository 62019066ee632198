; RUN: llc -mtriple=powerpc-linux-gnu -O2 < %s
;
; What: negative i16 operand is compared as a positive i32
; Report: https://github.com/llvm/llvm-project/issues/61882
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6
; Good: 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Needs-IR: atomicrmw .*, i(8|16)\b

; INPUT @f: %m=m0+64 %o=m0+64 %a=0x7f219dd4 %b=0x626ef7c7 %c=0xffff8000 m0=000000000000e7010000000009d700000000010a,00*19,ff0000000000008d00ff00010100ff,00*10,87000400000000ff0000000093000008,00*10,ff00000100000000000000a10101,00*8,ff00f1800001000001000000000001,00*19,840000000000ff00000003000000ff,00*8,0200200000000000000006000001,00*9
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 34
  %v = trunc i32 %a to i16
  %old = atomicrmw min ptr %p, i16 %v monotonic, align 2
  store i16 %old, ptr %o, align 2
  ret void
}
