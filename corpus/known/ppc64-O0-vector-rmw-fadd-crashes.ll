; RUN: llc -mtriple=powerpc64le-linux-gnu -O0 < %s
;
; What: llc segfaults in expanding an atomicrmw fadd of a <2 x double>
; Kind: crash
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc64-i128-rmw-umin-crashes
; Message: segmentation fault

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %old = atomicrmw fadd ptr %p, <2 x double> zeroinitializer monotonic, align 16
  ret void
}
