; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: ReduceLoadOpStoreWidth narrows an i56 update to an i32 that ends one byte past the object
; Report: https://github.com/llvm/llvm-project/pull/119203
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7
; Good: 13.0.1 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: DAG load-op-store narrowing
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+65 %x=0x10 %y=0x10 m0=2b..6a,90919293949596 m1=71..b1
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %v = load i56, ptr %p, align 1
  %w = xor i56 %v, 4503603922337792
  store i56 %w, ptr %p, align 1
  ret i64 0
}
