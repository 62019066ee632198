; RUN: llc -mtriple=armv7a-linux-gnueabihf -O0 < %s
;
; What: at -O0, a byte cmpxchg zero-extends the expected value in its own register, whose high bits are still needed
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: cmpxchg
; Needs-IR: cmpxchg .*, i(8|16) 
; Feature: -O0

; INPUT @f: %p=m0+0 %x=0x1b34 m0=00000000
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %pair = cmpxchg ptr %p, i8 %narrow, i8 1 monotonic monotonic, align 1
  %narrow.2 = trunc i64 %x to i16
  store i16 %narrow.2, ptr %p, align 2
  ret void
}
