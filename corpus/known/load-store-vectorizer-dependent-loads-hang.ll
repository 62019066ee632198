; RUN: opt -mtriple=x86_64-linux-gnu -passes=load-store-vectorizer -S < %s
;
; What: two neighbouring loads are merged although the address of one is computed from the other, and the pass follows that cycle for ever
; Report: https://github.com/llvm/llvm-project/issues/37865
; Kind: hang
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Pass: load-store-vectorizer
; Shape: load variable-index
; Varies: odd-width poison-flag

define i32 @f(ptr %p) nounwind {
  %addr = getelementptr i8, ptr %p, i64 16
  %val = load i32, ptr %addr, align 16
  %and = and i32 %val, 1
  %mul = mul i32 %and, 4
  %or = or i32 %mul, 12
  %addr.2 = getelementptr i8, ptr %p, i32 %or
  %val.2 = load i32, ptr %addr.2, align 4
  ret i32 %val.2
}
