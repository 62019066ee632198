; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs < %s
;
; What: a store of <2 x i16> truncated to <2 x i1> cannot be selected
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: Cannot select: store
; Needs-IR: store .*<2 x i1>

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load <2 x i16>, ptr %p, align 2
  %narrow = trunc <2 x i16> %val to <2 x i1>
  store <2 x i1> %narrow, ptr %p, align 1
  ret void
}
