; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=sandybridge < %s
;
; What: with AVX, an atomic load of <16 x i8> cannot be selected
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: atomic-vector-access-crashes
; Message: Cannot select: AtomicLoad

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load atomic <16 x i8>, ptr %p unordered, align 16
  ret void
}
