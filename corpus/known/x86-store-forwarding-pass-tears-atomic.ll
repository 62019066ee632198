; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 < %s
;
; What: the pass of x86-store-forwarding-pass-splits-volatile also tears an atomic load or store of 16 bytes
; Report: https://github.com/llvm/llvm-project/pull/199698
; Fix: https://github.com/llvm/llvm-project/pull/199698
; Same-cause: x86-store-forwarding-pass-splits-volatile
; Kind: access-trace
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 23.1.4 24.0.0
; Rule: atomic-changed
; Pass: x86-avoid-sfb
; Pass: DAG store merging
; Message: of 16 bytes at
; Needs-IR: (load|store) atomic i128

; INPUT @f: %p=m0+0 m0=00*64
define void @f(ptr %p) nounwind {
  %p48 = getelementptr i8, ptr %p, i64 48
  %p54 = getelementptr i8, ptr %p, i64 54
  store i8 1, ptr %p54, align 1
  %val = load atomic i128, ptr %p48 monotonic, align 16
  store i128 %val, ptr %p, align 16
  ret void
}

; INPUT @store: %p=m0+0 m0=00*128
define void @store(ptr %p) nounwind {
  %p112 = getelementptr i8, ptr %p, i64 112
  %p120 = getelementptr i8, ptr %p, i64 120
  store i8 1, ptr %p120, align 1
  %val = load atomic i8, ptr %p monotonic, align 1
  %val.2 = load i128, ptr %p112, align 16
  store atomic i128 %val.2, ptr %p monotonic, align 16
  ret void
}
