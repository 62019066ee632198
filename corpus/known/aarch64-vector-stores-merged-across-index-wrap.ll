; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: the wrap of narrow-index-wrap-ignored, where two vector stores are merged
; Kind: wrong-code
; Bad: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6
; Pass: DAG store merging
; Form-of: narrow-index-wrap-ignored

; INPUT @f: %p=m0+8 %x=0xf m0=010000000000000001000000a11cb19e,00*8
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i32
  %and = and i32 %narrow, 3
  %narrow.2 = trunc i32 %and to i4
  %add = add i4 %narrow.2, -3
  %wide = sext i4 %add to i8
  %addr = getelementptr i8, ptr %p, i8 %wide
  store <2 x i32> zeroinitializer, ptr %addr, align 4
  %add.2 = add i4 %narrow.2, 5
  %wide.2 = sext i4 %add.2 to i8
  %addr.2 = getelementptr i8, ptr %p, i8 %wide.2
  store <2 x i32> zeroinitializer, ptr %addr.2, align 4
  ret void
}
