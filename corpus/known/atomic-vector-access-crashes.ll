; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: atomic loads and stores of vectors, which the verifier accepts, have no lowering for most types and crash in many ways
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: atomic vector
; Varies: any
; Architectures: any
; Selector: any

define void @f(ptr %p) nounwind {
  %val = load atomic <4 x i8>, ptr %p monotonic, align 4
  ret void
}
