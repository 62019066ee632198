; RUN: llc -mtriple=mips-linux-gnu < %s
;
; What: the 64-bit comparison of atomic-fmaximum-double-cannot-select, on MIPS
; Kind: crash
; Bad: 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Form-of: atomic-fmaximum-double-cannot-select
; Message: Cannot select: setcc

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load double, ptr %p, align 8
  %old = atomicrmw fmaximum ptr %p, double %val monotonic, align 8
  ret void
}
