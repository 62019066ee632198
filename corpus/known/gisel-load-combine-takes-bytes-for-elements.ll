; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: loads at p and p+1 are combined as if the second lay a whole element further
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: aarch64-prelegalizer-combiner
; Pass: riscv-prelegalizer-combiner
; Shape: load
; Architectures: aarch64 riscv32 riscv64

; INPUT @f: %p=m0+0 m0=90..97
define i64 @f(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %val = load i32, ptr %p, align 4
  %val.2 = load i32, ptr %p1, align 1
  %wide = zext i32 %val to i64
  %wide.2 = zext i32 %val.2 to i64
  %shl = shl i64 %wide.2, 32
  %or = or i64 %wide, %shl
  ret i64 %or
}
