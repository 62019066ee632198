; RUN: llc -mtriple=mips64-linux-gnuabi64 < %s
;
; What: the sll that sign-extends a word is taken for a copy when its operand is spilled, and becomes a plain reload
; Report: https://github.com/llvm/llvm-project/issues/213419
; Fix: https://github.com/llvm/llvm-project/pull/214060
; Kind: wrong-code
; Bad: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 23.1.4 24.0.0
; Rule: wrong-result
; Pass: DAG store merging
; Shape: ptrtoint
; Architectures: mips64

; INPUT @f: %p=m0+0 %x64=0xa81cb6c8 m0=00*112
define i64 @f(ptr %p, i64 %x64) nounwind {
  %x = trunc i64 %x64 to i32
  %p8 = getelementptr i8, ptr %p, i64 8
  %p9 = getelementptr i8, ptr %p, i64 9
  %p16 = getelementptr i8, ptr %p, i64 16
  %p20 = getelementptr i8, ptr %p, i64 20
  %p24 = getelementptr i8, ptr %p, i64 24
  %p28 = getelementptr i8, ptr %p, i64 28
  %p32 = getelementptr i8, ptr %p, i64 32
  %p40 = getelementptr i8, ptr %p, i64 40
  %p56 = getelementptr i8, ptr %p, i64 56
  %p88 = getelementptr i8, ptr %p, i64 88
  %p96 = getelementptr i8, ptr %p, i64 96
  %p100 = getelementptr i8, ptr %p, i64 100
  %p104 = getelementptr i8, ptr %p, i64 104
  %p108 = getelementptr i8, ptr %p, i64 108
  store i8 1, ptr %p, align 1
  %val = load i16, ptr %p, align 1
  %val.2 = load i16, ptr %p16, align 1
  %val.3 = load i16, ptr %p56, align 1
  %val.4 = load i16, ptr %p40, align 1
  %val.5 = load i8, ptr %p24, align 1
  %val.6 = load i32, ptr %p, align 1
  store i32 4, ptr %p20, align 4
  store i8 5, ptr %p24, align 1
  store i32 6, ptr %p28, align 4
  store i32 7, ptr %p32, align 4
  store i32 1487338663, ptr %p40, align 4
  store i8 9, ptr %p8, align 1
  store i16 10, ptr %p56, align 2
  store i8 12, ptr %p9, align 1
  store i32 63904, ptr %p88, align 4
  store i32 13, ptr %p16, align 4
  store i32 1, ptr %p96, align 4
  store i32 1, ptr %p100, align 4
  store i8 16, ptr %p104, align 1
  store i8 3, ptr %p108, align 1
  store i8 2, ptr %p, align 1
  %wide = zext i16 %val to i64
  %ptrtoint = ptrtoint ptr %p to i64
  %wide.2 = zext i16 %val.2 to i64
  %add = add i64 %wide, %wide.2
  %add.2 = add i64 %add, 114682
  %wide.3 = zext i16 %val.4 to i64
  %mul = mul i64 %add.2, 3
  %add.3 = add i64 %mul, %wide.3
  %mul.2 = mul i64 %add.3, 3
  %add.4 = add i64 %mul.2, %wide
  %wide.4 = zext i8 %val.5 to i64
  %add.5 = add i64 %add.4, %wide.4
  %add.6 = add i64 %add.5, 3222011845
  %wide.5 = zext i32 %val.6 to i64
  %add.7 = add i64 %add.6, %wide.5
  %wide.6 = sext i32 %x to i64
  %add.8 = add i64 %add.7, %wide.6
  %add.9 = add i64 %add.8, 4290789346
  %mul.3 = mul i64 %add.9, 3
  %wide.7 = zext i16 %val.3 to i64
  %add.10 = add i64 %mul.3, %wide.7
  %add.11 = add i64 %add.10, 4291100672
  %mul.4 = mul i64 %add.11, 3
  %add.12 = add i64 %mul.4, %ptrtoint
  %mul.5 = mul i64 %add.12, 3
  %add.13 = add i64 %mul.5, 8355840
  ret i64 %add.13
}
