; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10 < %s
;
; What: the address of a global for lq is formed with add from r0, which is taken for zero but holds anything
; Kind: wrong-code
; Bad: 19.1.7 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: fault
; Architectures: ppc64
; Needs-IR: atomic i128

@g = dso_local global [32 x i8] zeroinitializer, align 16

; INPUT @f:
define void @f() nounwind {
  %addr = getelementptr i128, ptr @g, i64 1
  %val = load atomic i128, ptr %addr monotonic, align 16
  ret void
}
