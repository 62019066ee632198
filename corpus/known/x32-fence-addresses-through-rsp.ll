; RUN: llc -mtriple=x86_64-linux-gnux32 -verify-machineinstrs < %s
;
; What: on x32, the locked instruction that stands for a fence addresses through rsp, which the machine verifier rejects
; Kind: crash
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Message: $rsp is not a LOW32_ADDR_ACCESS register

define void @f() nounwind {
  fence seq_cst
  ret void
}

; INPUT @idempotent_update: %p=m0+0 m0=00000000
define void @idempotent_update(ptr %p) nounwind {
  %old = atomicrmw add ptr %p, i8 0 monotonic, align 1
  ret void
}
