; RUN: llc -mtriple=riscv64-linux-gnu -mattr=+a < %s
;
; What: an atomic ld whose high half is not used becomes lw; the fix for volatile loads left these
; Kind: access-trace
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Rule: atomic-changed
; Pass: riscv-opt-w-instrs
; Shape: atomic
; Varies: acquire seq_cst
; Selector: any
; C: int f(long *p) { return __atomic_load_n(p, __ATOMIC_ACQUIRE); }
; C-flags: --target=riscv64-linux-gnu

; INPUT @f: %p=m0+0 m0=00*8
define i1 @f(ptr %p) nounwind {
  %val = load atomic i64, ptr %p acquire, align 8
  %and = and i64 %val, 4294967295
  %cmp = icmp ne i64 %and, 0
  ret i1 %cmp
}
