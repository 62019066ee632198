; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=vector-combine -S < %s
;
; What: a lane of a <2 x i24> is accessed through a getelementptr that steps 4 bytes, although lanes are packed
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6
; Good: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Pass: vector-combine
; Fix: https://github.com/llvm/llvm-project/pull/75448

; INPUT @f: %p=m0+2 %q=m1+0 m0=00*8 m1=90..97
define void @f(ptr %p, ptr %q) nounwind {
  %val = load <2 x i24>, ptr %q, align 4
  %lane = extractelement <2 x i24> %val, i32 1
  store i24 %lane, ptr %p, align 1
  ret void
}
