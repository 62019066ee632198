; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: the wrap of narrow-index-wrap-ignored, where a lane is taken for the neighbour of a vector load
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Form-of: narrow-index-wrap-ignored
; Architectures: any

; INPUT @f: %p=m0+8 %x=0x1 m0=98..b7
define void @f(ptr %p, i32 %x) nounwind {
  %narrow = trunc i32 %x to i4
  %add = add i4 %narrow, 7
  %wide = sext i4 %add to i8
  %addr = getelementptr i8, ptr %p, i8 %wide
  %addr.2 = getelementptr i8, ptr %addr, i64 2
  %val = load <8 x i16>, ptr %addr.2, align 2
  %add.2 = add i4 %narrow, 5
  %wide.2 = sext i4 %add.2 to i8
  %addr.3 = getelementptr i8, ptr %p, i8 %wide.2
  %addr.4 = getelementptr i8, ptr %addr.3, i64 2
  %val.2 = load i16, ptr %addr.4, align 2
  %shuffle = shufflevector <8 x i16> %val, <8 x i16> splat (i16 1), <8 x i32> <i32 15, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>
  %vec = insertelement <8 x i16> %shuffle, i16 %val.2, i32 0
  store <8 x i16> %vec, ptr %p, align 2
  ret void
}
