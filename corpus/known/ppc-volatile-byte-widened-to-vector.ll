; RUN: llc -mtriple=powerpc64-linux-musl -mcpu=pwr8 -target-abi=elfv2 < %s
;
; What: an aligned volatile byte that becomes a lane is read with a 16-byte lvx
; Kind: access-trace
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1
; Rule: volatile-changed
; Message: a read of 16 bytes
; Shape: insertelement vector volatile
; C: typedef char V __attribute__((vector_size(16))); typedef long W __attribute__((vector_size(16))); struct S { _Alignas(16) volatile char c; }; void f(struct S *p, W *q) { V v = {p->c}; *q = (W)__builtin_shufflevector(v, v, 0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1); }
; C-flags: --target=powerpc64-linux-musl -mcpu=pwr8

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load volatile i8, ptr %p, align 16
  %vec = insertelement <16 x i8> undef, i8 %val, i32 0
  %cast = bitcast <16 x i8> %vec to <2 x i64>
  store <2 x i64> %cast, ptr %p, align 8
  ret void
}
