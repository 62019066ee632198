; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: the wrap of narrow-index-wrap-ignored, where a load moves below a store to its bytes
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: instruction selection
; Form-of: narrow-index-wrap-ignored

; INPUT @f: %p=m0+3 %q=m1+1 %x=0xa m0=00*12 m1=00*8
define void @f(ptr %p, ptr %q, i64 %x) nounwind {
  %p1 = getelementptr i8, ptr %p, i32 1
  %narrow = trunc i64 %x to i4
  %add = add i4 %narrow, 5
  %wide = sext i4 %add to i16
  %addr = getelementptr i8, ptr %q, i16 %wide
  %val = load <4 x i16>, ptr %addr, align 2
  %add.2 = add i4 %narrow, -8
  %wide.2 = sext i4 %add.2 to i16
  %addr.2 = getelementptr i8, ptr %q, i16 %wide.2
  store i8 1, ptr %addr.2, align 1
  store <4 x i16> %val, ptr %p1, align 2
  ret void
}
