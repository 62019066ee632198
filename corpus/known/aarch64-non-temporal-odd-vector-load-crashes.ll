; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: selection crashes on a non-temporal load of <3 x i128>
; Kind: crash
; Bad: 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 23.1.4 24.0.0
; Message: segmentation fault

; INPUT @f: %p=m0+0 m0=00*48
define void @f(ptr %p) nounwind {
  %slot = alloca [48 x i8], align 16
  %val = load <3 x i128>, ptr %p, align 16, !nontemporal !0
  store <3 x i128> %val, ptr %slot, align 16
  ret void
}

!0 = !{i32 1}
