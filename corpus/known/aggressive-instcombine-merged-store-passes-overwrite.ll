; RUN: opt -mtriple=x86_64-linux-gnu -passes=aggressive-instcombine -S < %s
;
; What: two stores of parts of one value are merged across a third that overwrites one of them
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Pass: aggressive-instcombine
; Needs-IR: \blshr\b

; INPUT @f: %p=m0+0 %x=0x6 m0=00000000
define void @f(ptr %p, i64 %x) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %p2 = getelementptr i8, ptr %p, i64 2
  %lshr = lshr i64 %x, 16
  %narrow = trunc i64 %lshr to i8
  store i8 %narrow, ptr %p2, align 1
  %narrow.2 = trunc i64 %x to i8
  store i8 %narrow.2, ptr %p2, align 1
  %lshr.2 = lshr i64 %x, 8
  %narrow.3 = trunc i64 %lshr.2 to i8
  store i8 %narrow.3, ptr %p1, align 1
  ret void
}
