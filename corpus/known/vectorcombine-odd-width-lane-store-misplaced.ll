; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=vector-combine -S < %s
;
; What: a lane of a <2 x i24> is stored through a getelementptr that steps 4 bytes, although lanes are packed
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6
; Good: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Pass: vector-combine
; Form-of: vectorcombine-odd-width-lane-load-misplaced

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load <2 x i24>, ptr %p, align 4
  %vec = insertelement <2 x i24> %val, i24 1, i32 1
  store <2 x i24> %vec, ptr %p, align 4
  ret void
}
