; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=haswell < %s
;
; What: a seq_cst store of a 16-byte vector gets no barrier
; Kind: ordering
; Rule: weak-seq-cst
; Bad: 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  store atomic <16 x i8> splat (i8 1), ptr %p seq_cst, align 16
  ret void
}
