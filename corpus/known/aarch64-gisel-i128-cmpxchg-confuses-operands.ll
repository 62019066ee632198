; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a 128-bit cmpxchg defines a register twice, so a constant is later used in place of an argument
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 15.0.6 16.0.6 17.0.6 24.0.0
; Pass: instruction selection
; Shape: cmpxchg i128
; Varies: load bool
; Needs-IR: (?s)\b(cmpxchg|atomicrmw|atomic|icmp)\b.*\b(cmpxchg|atomicrmw|atomic|icmp)\b

; INPUT @f: %p=m0+0 %x=0x0 m0=00*16
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i1
  %wide = zext i1 %narrow to i128
  %pair = cmpxchg ptr %p, i128 %wide, i128 1 monotonic monotonic, align 16
  %wide.2 = zext i64 %x to i128
  %pair.2 = cmpxchg ptr %p, i128 1, i128 %wide.2 monotonic monotonic, align 16
  %narrow.2 = trunc i64 %x to i8
  %sub = sub i8 %narrow.2, 1
  store i8 %sub, ptr %p, align 1
  ret void
}
