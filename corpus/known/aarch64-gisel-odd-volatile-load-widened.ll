; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: an aligned volatile load of an odd-length vector is widened to the next power of two
; Kind: access-trace
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Rule: volatile-changed
; Message: there is a read of
; Shape: load odd-lanes volatile
; Needs-IR: load volatile <

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load volatile <3 x i8>, ptr %p, align 4
  ret void
}

; INPUT @twelve_bytes: %p=m0+0 m0=00*16
define void @twelve_bytes(ptr %p) nounwind {
  %val = load volatile <6 x i16>, ptr %p, align 16
  ret void
}
