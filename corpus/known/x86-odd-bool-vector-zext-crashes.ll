; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: zext of (bitcast i19 to <19 x i1>) crashes about every second run, if addresses are randomized
; Same-cause: x86-odd-bool-vector-zext-wrong-lanes
; Kind: crash
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Note: when 24.0.0 does not crash, it takes the last three lanes from a shift the wrong way, which is labelled as x86-odd-bool-vector-zext-wrong-lanes
; Message: segmentation fault
; Shape: bitcast bool odd-lanes

define void @f(ptr %p) nounwind {
  %cast = bitcast i19 -26117 to <19 x i1>
  %wide = zext <19 x i1> %cast to <19 x i8>
  store <19 x i8> %wide, ptr %p, align 1
  ret void
}
