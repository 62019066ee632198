; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: an atomic load of <2 x double> cannot be selected
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: atomic-vector-access-crashes
; Message: Cannot select: AtomicLoad

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load atomic <2 x double>, ptr %p monotonic, align 16
  ret void
}
