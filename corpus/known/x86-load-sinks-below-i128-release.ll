; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=x86-64-v4 < %s
;
; What: as in x86-load-hoisted-above-i128-acquire, a 16-byte release store does not keep an earlier load before it
; Kind: access-trace
; Rule: barrier-crossed
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Form-of: x86-load-hoisted-above-i128-acquire
; Message: below the release write of 16 bytes
; Needs-IR: store atomic (volatile )?i128

; INPUT @f: %p=m0+0 %x=0x0 m0=00*32
define i64 @f(ptr %p, i64 %x) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load i64, ptr %p, align 8
  store atomic i128 1, ptr %p16 release, align 16
  %add = add i64 %x, %val
  ret i64 %add
}
