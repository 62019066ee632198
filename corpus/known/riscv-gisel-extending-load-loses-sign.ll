; RUN: llc -mtriple=riscv64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a sign-extended byte that is then extended in two ways is loaded with lbu alone
; Kind: wrong-code
; Bad: 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 18.1.8 19.1.7
; Pass: riscv-prelegalizer-combiner
; Shape: variable-index
; Needs-IR: = (sext|ashr)\b

; INPUT @f: %p=m0+0 m0=80818283
define i64 @f(ptr %p) nounwind {
  %val = load i16, ptr %p, align 2
  %shl = shl i16 %val, 8
  %ashr = ashr i16 %shl, 8
  %wide = sext i16 %ashr to i32
  %and = and i32 %wide, 1
  %addr = getelementptr i8, ptr %p, i32 %and
  store i8 1, ptr %addr, align 1
  %wide.2 = zext i16 %ashr to i64
  ret i64 %wide.2
}
