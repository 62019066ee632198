; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=load-store-vectorizer -S < %s
;
; What: loads at offsets 18 and 24, which both lie within a third, are merged as if they were neighbours
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Note: likely since https://github.com/llvm/llvm-project/pull/168135, which lets the loads of a chain overlap
; Pass: load-store-vectorizer

; INPUT @f: %p=m0+0 m0=80..9f
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %p18 = getelementptr i8, ptr %p, i64 18
  %p24 = getelementptr i8, ptr %p, i64 24
  %val = load <4 x i32>, ptr %p16, align 4
  %val.2 = load i32, ptr %p24, align 4
  %val.3 = load i32, ptr %p18, align 1
  %narrow = trunc i32 %val.2 to i16
  call void @callee(<4 x i32> %val, i16 %narrow, ptr %p, i32 %val.3)
  ret void
}

define void @callee(<4 x i32> %x, i16 %y, ptr %p, i32 %z) nounwind {
  store i16 %y, ptr %p, align 2
  ret void
}
