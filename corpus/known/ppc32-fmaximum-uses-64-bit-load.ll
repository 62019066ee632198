; RUN: llc -mtriple=powerpc-linux-gnu < %s
;
; What: the test for a zero's sign in an atomic fmaximum of a double uses ld and cmpdi, which 32-bit PowerPC lacks
; Kind: wrong-code
; Bad: 22.1.8
; Good: 23.1.4 24.0.0
; Rule: fault
; Message: illegal instruction
; Architectures: ppc
; Needs-IR: atomicrmw.* f(max|min)imum .*double

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %old = atomicrmw fmaximum ptr %p, double 0.0 monotonic, align 8
  ret void
}
