; RUN: llc -mtriple=mipsel-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the over-wide read of mips-gisel-load-reads-past-end also reads the atomic location beside it
; Same-cause: mips-gisel-load-reads-past-end
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: atomic-changed
; Message: is repeated
; Shape: atomic load
; Needs-IR: = load (volatile )?(i16|i24|<[23] x i8>), .*align [12]\b

; INPUT @f: %p=m0+0 m0=00*124
define void @f(ptr %p) nounwind {
  %p118 = getelementptr i8, ptr %p, i32 118
  %p120 = getelementptr i8, ptr %p, i32 120
  %val = load i16, ptr %p118, align 1
  store i16 %val, ptr %p, align 2
  %val.2 = load atomic i8, ptr %p120 monotonic, align 1
  ret void
}
