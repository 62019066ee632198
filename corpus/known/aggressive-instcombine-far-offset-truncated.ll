; RUN: opt -mtriple=x86_64-linux-gnu -passes=aggressive-instcombine -S < %s
;
; What: the offset of a merged load is cut to 32 bits
; Report: https://github.com/llvm/llvm-project/pull/118525
; Kind: wrong-code
; Bad: 17.0.6 18.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: aggressive-instcombine
; Needs-IR: \d{10}

define i16 @f(ptr %p) {
  %far1 = getelementptr i8, ptr %p, i64 2147483649
  %b = load i8, ptr %far1, align 1
  %far = getelementptr i8, ptr %p, i64 2147483648
  %a = load i8, ptr %far, align 1
  %a16 = zext i8 %a to i16
  %b16 = zext i8 %b to i16
  %s = shl i16 %b16, 8
  %r = or i16 %s, %a16
  ret i16 %r
}
