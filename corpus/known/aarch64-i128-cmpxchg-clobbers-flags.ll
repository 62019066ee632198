; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: the flags stay live across a 128-bit cmpxchg loop, which changes them
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 15.0.6 16.0.6 17.0.6
; Shape: cmpxchg i128
; Varies: atomic atomicrmw volatile min-max signed load select acquire release acq_rel seq_cst weak branch
; Selector: any
; Needs-IR: (?s)\b(cmpxchg|atomicrmw|atomic|icmp|select)\b.*\b(cmpxchg|atomicrmw|atomic|icmp|select)\b
; C: long f(__int128 *p, long a, long b, long c, long d) { long x = a < b ? c : d; __sync_val_compare_and_swap(p, 0, x); return a < b ? a : c; }
; C-flags: --target=aarch64-linux-gnu -mno-outline-atomics

; INPUT @f: %p=m0+0 %q=m1+0 m0=2e6c87d3e032648dc9093a7cb3c7134e m1=80..8f
define { i128, i1 } @f(ptr %p, ptr %q) nounwind {
  %pair = cmpxchg ptr %p, i128 103782487731334121681836490734149528622, i128 1 monotonic monotonic, align 16
  %pair.2 = cmpxchg ptr %q, i128 1, i128 1 monotonic monotonic, align 16
  %val = load volatile i8, ptr %p, align 1
  ret { i128, i1 } %pair
}

; INPUT @between_selects: %p=m0+0 %a=0x1 %b=0x2 %c=0x3 %d=0x4 m0=01*16
define i64 @between_selects(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d) nounwind {
  %less = icmp slt i64 %a, %b
  %x = select i1 %less, i64 %c, i64 %d
  %wide = sext i64 %x to i128
  %pair = cmpxchg ptr %p, i128 0, i128 %wide seq_cst seq_cst, align 16
  %y = select i1 %less, i64 %a, i64 %c
  ret i64 %y
}
