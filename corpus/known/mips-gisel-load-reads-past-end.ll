; RUN: llc -mtriple=mipsel-linux-gnu -O2 -mcpu=mips32r2 -mattr=+noabicalls -relocation-model=static -global-isel -global-isel-abort=1 < %s
;
; What: an unaligned 2-byte load reads 4 bytes and faults at the end of a page
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Origin: collected
; Rule: fault
; Shape: load
; Varies: odd-width odd-lanes vector alloca call volatile

; INPUT @f: %p=m0+64 %q=m1+65 %a=0x10 %b=0x10 m0=2b..6a,90..ff,00..0f m1=71..b1
define i64 @f(ptr %p, ptr %q, i64 %a, i64 %b) nounwind {
  %g = getelementptr inbounds i8, ptr %p, i32 126
  %v = load i16, ptr %g, align 1
  %s = sext i16 %v to i32
  %r = zext i32 %s to i64
  ret i64 %r
}
