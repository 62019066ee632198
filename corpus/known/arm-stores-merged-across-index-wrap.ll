; RUN: llc -mtriple=armv8a-linux-gnueabihf < %s
;
; What: the wrap of narrow-index-wrap-ignored, where one address is computed as an integer
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: DAG store merging
; Form-of: narrow-index-wrap-ignored

; INPUT @f: %p=m0+127 m0=01..6a,90..ff,00..27
define void @f(ptr %p) nounwind {
  %p32 = getelementptr i8, ptr %p, i32 32
  %val = load i8, ptr %p32, align 1
  %sub = sub i8 3, %val
  %mul = mul i8 %sub, 2
  %add = add i8 %mul, 3
  %wide = sext i8 %add to i32
  %addr = getelementptr i8, ptr %p, i32 %wide
  store i16 1, ptr %addr, align 2
  %ptrtoint = ptrtoint ptr %p to i32
  %add.2 = add i8 %mul, 5
  %wide.2 = sext i8 %add.2 to i32
  %add.3 = add i32 %ptrtoint, %wide.2
  %inttoptr = inttoptr i32 %add.3 to ptr
  store i16 2, ptr %inttoptr, align 2
  ret void
}
