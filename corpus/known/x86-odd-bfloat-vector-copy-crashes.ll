; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=haswell < %s
;
; What: the copy of a <9 x bfloat> cannot be legalized
; Kind: crash
; Bad: 24.0.0
; Good: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Message: Do not know how to soft promote

; INPUT @f: %p=m0+0 %q=m1+0 m0=00*20 m1=00*20
define void @f(ptr %p, ptr %q) nounwind {
  %val = load <9 x bfloat>, ptr %q, align 2
  store <9 x bfloat> %val, ptr %p, align 2
  ret void
}
