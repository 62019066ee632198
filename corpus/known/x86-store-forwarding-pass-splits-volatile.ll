; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: the pass that avoids store forwarding blocks splits a volatile copy of 16 bytes
; Report: https://github.com/llvm/llvm-project/pull/199698
; Fix: https://github.com/llvm/llvm-project/pull/199698
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Rule: volatile-changed
; Pass: x86-avoid-sfb
; Shape: load vector volatile

; INPUT @f: %p=m0+16 m0=00*32
define void @f(ptr %p) nounwind {
  %p.minus16 = getelementptr i8, ptr %p, i64 -16
  %p.minus4 = getelementptr i8, ptr %p, i64 -4
  store i8 1, ptr %p.minus4, align 1
  %val = load volatile <2 x i64>, ptr %p.minus16, align 8
  store <2 x i64> %val, ptr %p, align 8
  ret void
}
