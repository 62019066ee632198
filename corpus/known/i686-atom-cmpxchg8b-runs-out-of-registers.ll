; RUN: llc -mtriple=i686-linux-gnu -mcpu=atom < %s
;
; What: on Atom, register allocation fails around a cmpxchg8b
; Kind: crash
; Bad: 19.1.7 22.1.8 23.1.4 24.0.0
; Good: none
; Message: ran out of registers
; Architectures: i386
; Needs-IR: cmpxchg .*i64
; Shape: cmpxchg
; Varies: load store atomic acquire

; INPUT @f: %p=m0+0 %x=0x0 m0=00*8
define i64 @f(ptr %p, i64 %x) nounwind {
  %cmp = icmp ne i64 %x, 16
  %pair = cmpxchg ptr %p, i64 -2479735971697615497, i64 -192146815882546815 monotonic monotonic, align 8
  %wide = zext i1 %cmp to i64
  ret i64 %wide
}
