; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mattr=+cx16 < %s
;
; What: rbx is both frame base and cmpxchg16b operand
; Report: https://github.com/llvm/llvm-project/issues/119959
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7
; Good: 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: alloca cmpxchg i128
; Shape: alloca atomicrmw i128
; Shape: alloca atomic i128

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0x10 %c=0x8ed861d9 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %slot = alloca i128, align 64
  %dyn = alloca i8, i32 %b, align 1
  store volatile i8 1, ptr %dyn, align 1
  %init = load i128, ptr %m, align 16
  store i128 %init, ptr %slot, align 16
  %new = zext i32 %a to i128
  %r = cmpxchg ptr %slot, i128 %init, i128 %new seq_cst seq_cst, align 16
  %now = load i128, ptr %slot, align 16
  store i128 %now, ptr %o, align 16
  ret void
}
