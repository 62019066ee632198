; RUN: llc -mtriple=armv8a-linux-gnueabihf < %s
;
; What: an atomic load of <2 x float> is expanded to invalid IR
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: atomic-vector-access-crashes
; Message: ZExt only produces an integer

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load atomic <2 x float>, ptr %p monotonic, align 8
  ret void
}
