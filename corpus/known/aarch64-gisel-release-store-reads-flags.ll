; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a release store of a value in a vector register stores the flags register instead
; Same-cause: aarch64-gisel-odd-vector-lane-reads-flags
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 24.0.0
; Shape: atomic release
; Shape: atomic seq_cst
; Varies: i128 extractelement vector load float bitcast half
; Needs-IR: store atomic
; Needs-IR: \b(i128|half|bfloat|float|double)\b|<\d+ x
; Note: probably fixed by https://github.com/llvm/llvm-project/pull/216522

; INPUT @f: %p=m0+0 m0=80..8f
define void @f(ptr %p) nounwind {
  %val = load i128, ptr %p, align 16
  %lshr = lshr i128 %val, 64
  %narrow = trunc i128 %lshr to i8
  store atomic i8 %narrow, ptr %p release, align 1
  ret void
}
