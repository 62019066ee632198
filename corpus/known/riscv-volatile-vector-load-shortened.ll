; RUN: llc -mtriple=riscv64-linux-gnu -mattr=+v < %s
;
; What: a volatile vector load gets the shorter vector length of its only user
; Fix: https://github.com/llvm/llvm-project/pull/184297
; Kind: access-trace
; Rule: volatile-changed
; Bad: 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 23.1.4 24.0.0
; Pass: riscv-vector-peephole

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load volatile <2 x i8>, ptr %p, align 1
  %lane = extractelement <2 x i8> %val, i32 0
  store i8 %lane, ptr %p, align 1
  ret void
}
