; RUN: llc -mtriple=i686-linux-gnu < %s
;
; What: without SSE, a float is copied with fld and fstp, which make a signalling NaN quiet
; Report: https://github.com/llvm/llvm-project/issues/89791
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: none
; Architectures: i386
; Needs-IR: load float|load double|(float|double) %
; C: void f(float *p, float *q) { *q = *p; }
; C-flags: --target=i686-linux-gnu -mno-sse

; INPUT @f: %p=m0+0 %q=m1+0 m0=0100807f m1=00000000
define void @f(ptr %p, ptr %q) nounwind {
  %v = load float, ptr %p, align 4
  store float %v, ptr %q, align 4
  ret void
}
