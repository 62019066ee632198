; RUN: llc -mtriple=armv7a-linux-gnueabihf < %s
;
; What: an or of a shifted value and a sign-extended bswap becomes pkhtb, which drops the sign bits
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 %x=0x1 m0=80818283
define i32 @f(ptr %p, i16 %x) nounwind {
  %low = load i16, ptr %p, align 2
  %low.swapped = call i16 @llvm.bswap.i16(i16 %low)
  %low.signed = sext i16 %low.swapped to i32
  %high.swapped = call i16 @llvm.bswap.i16(i16 %x)
  %high = zext i16 %high.swapped to i32
  %shifted = shl i32 %high, 16
  %word = or i32 %shifted, %low.signed
  ret i32 %word
}
