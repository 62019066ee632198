; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: a volatile byte that is converted to floating point is loaded with both lbz and lxsibzx
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: is repeated
; Shape: uitofp volatile
; Varies: float
; C: double f(volatile unsigned char *p) { return *p; }
; C-flags: --target=powerpc64le-linux-gnu -mcpu=pwr9

; INPUT @f: %p=m0+0 %q=m1+0 m0=00000000 m1=00*8
define void @f(ptr %p, ptr %q) nounwind {
  %val = load volatile i8, ptr %p, align 1
  %uitofp = uitofp i8 %val to double
  store double %uitofp, ptr %q, align 8
  ret void
}
