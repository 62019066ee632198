; RUN: llc -mtriple=x86_64-linux-gnu -O3 < %s
;
; What: the quieted NaN of bfloat-phi-quiets-nan never equals what is in memory, so the loop of an atomicrmw never ends
; Kind: wrong-code
; Bad: 24.0.0
; Good: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Form-of: bfloat-phi-quiets-nan
; Message: never ends
; Architectures: any

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  store i32 65409, ptr %p, align 4
  %old = atomicrmw fadd ptr %p, bfloat 0xR0000 monotonic, align 2
  ret void
}
