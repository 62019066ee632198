; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: zext of (bitcast i19 to <19 x i1>) takes its last three lanes from a shift the wrong way
; Same-cause: x86-odd-bool-vector-zext-wrong-lanes
; Kind: wrong-code
; Bad: 24.0.0
; Good: none
; Shape: bitcast bool odd-lanes
; Needs-IR: bitcast i(1[7-9]|[2-9]\d) .* x i1>
; Note: earlier releases crash on it or give wrong code, which was not read

; INPUT @f: %p=m0+0 m0=00*20
define void @f(ptr %p) nounwind {
  %cast = bitcast i19 -26117 to <19 x i1>
  %wide = zext <19 x i1> %cast to <19 x i8>
  store <19 x i8> %wide, ptr %p, align 1
  ret void
}
