; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: zext of (bitcast i11 to <11 x i1>) takes lanes 8 to 10 from the low byte
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Shape: bitcast bool odd-lanes
; Varies: odd-width
; Needs-IR: bitcast i\d+ .* x i1>

; INPUT @f: %p=m0+0 m0=00*12
define void @f(ptr %p) nounwind {
  %cast = bitcast i11 1 to <11 x i1>
  %wide = zext <11 x i1> %cast to <11 x i8>
  store <11 x i8> %wide, ptr %p, align 1
  ret void
}
