; RUN: llc -mtriple=mipsel-linux-gnu < %s
;
; What: an extending load of a bfloat cannot be selected
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: bfloat-conversion-cannot-select
; Message: Cannot select: load

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load { bfloat, bfloat }, ptr %p, align 1
  call void @callee({ bfloat, bfloat } %val)
  ret void
}

define void @callee({ bfloat, bfloat } %x) nounwind {
  ret void
}
