; RUN: llc -mtriple=aarch64-linux-gnu -mcpu=cortex-a53 < %s
;
; What: the flags of aarch64-i128-cmpxchg-clobbers-flags hold whether an earlier cmpxchg succeeded, as scheduled for the Cortex-A53
; Form-of: aarch64-i128-cmpxchg-clobbers-flags
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 22.1.8
; Shape: cmpxchg i128
; Needs-IR: (?s)\bcmpxchg\b.*\bcmpxchg\b

; INPUT @f: %p=m0+0 m0=7b9db7adcbf5e014284c507c98b4a1d7f9e3112f495362968ea2d2fee6122339
define i64 @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %pair = cmpxchg ptr %p16, i128 1, i128 1 monotonic monotonic, align 16
  %pair.2 = cmpxchg ptr %p16, i128 75948109534503002303765765532391957497, i128 1 monotonic monotonic, align 16
  %field = extractvalue { i128, i1 } %pair, 1
  %field.2 = extractvalue { i128, i1 } %pair.2, 0
  %narrow = trunc i128 %field.2 to i64
  %wide = zext i1 %field to i64
  %add = add i64 %narrow, %wide
  ret i64 %add
}
