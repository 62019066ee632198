; RUN: llc -mtriple=mipsel-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a volatile double that is stored unaligned is read as two words
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Form-of: mips-gisel-volatile-double-split

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load volatile double, ptr %p, align 8
  store double %val, ptr %p, align 1
  ret void
}
