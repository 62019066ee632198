; RUN: llc -mtriple=s390x-linux-gnu < %s
;
; What: an atomic load of a <2 x double> gives its lanes in little-endian order
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: none
; Form-of: be-atomic-vector-load-swaps-halves

; INPUT @f: %p=m0+0 m0=80..8f
define void @f(ptr %p) nounwind {
  %val = load atomic <2 x double>, ptr %p monotonic, align 16
  store <2 x double> %val, ptr %p, align 8
  ret void
}
