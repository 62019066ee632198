; RUN: llc -mtriple=mipsel-linux-gnu -O2 -mcpu=mips32r2 < %s
;
; What: sub-word atomic max wipes the other bytes of the word
; Report: https://github.com/llvm/llvm-project/pull/89575
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8
; Good: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Note: on 23.1.4 and 24.0.0 it still gives wrong code for an operand with high bits set, as on the Good releases
; Origin: collected
; Pass: instruction selection
; Shape: atomicrmw min-max
; Also: on the Good releases, an operand with high bits set still gives wrong code, as in mips-subword-max-trusts-operand-high-bits
; Needs-IR: atomicrmw .*, i(8|16)\b

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 22
  %v = trunc i32 %a to i8
  %old = atomicrmw max ptr %p, i8 %v monotonic, align 1
  store i8 %old, ptr %o, align 1
  ret void
}
