; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: floats are put into a vector by way of double and back, which makes a signalling NaN quiet
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: float insertelement
; Shape: float masked.load
; Shape: float masked.expandload
; Shape: float masked.gather
; Shape: float masked.compressstore
; Shape: float vp.load
; Shape: float vp.gather
; Varies: odd-lanes select extractelement bool undef
; C: typedef float V __attribute__((vector_size(16))); void f(float *p, V *q) { *q = (V){*p, 0, 0, 0}; }
; C-flags: --target=powerpc64le-linux-gnu

; INPUT @f: %p=m0+0 m0=7f7f80ff7f7f00807b41dc4081ffc07f
define void @f(ptr %p) nounwind {
  %val = load float, ptr %p, align 4
  %vec = insertelement <4 x float> zeroinitializer, float %val, i32 0
  store <4 x float> %vec, ptr %p, align 4
  ret void
}
