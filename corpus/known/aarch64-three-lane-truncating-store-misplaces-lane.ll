; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a store of <3 x i64> truncated to <3 x i8> writes two bytes, and lane 2 in place of lane 1
; Report: https://github.com/llvm/llvm-project/pull/202039
; Fix: https://github.com/llvm/llvm-project/pull/202039
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 23.1.4 24.0.0
; Shape: odd-lanes load
; Needs-IR: = trunc .*<3 x
; C: typedef long A __attribute__((ext_vector_type(3))); typedef char B __attribute__((ext_vector_type(3))); void f(A *p, B *q) { B b = __builtin_convertvector(*p, B); __builtin_memcpy(q, &b, 3); }
; C-flags: --target=aarch64-linux-gnu

; INPUT @f: %p=m0+0 m0=80..97
define void @f(ptr %p) nounwind {
  %val = load <3 x i64>, ptr %p, align 8
  %narrow = trunc <3 x i64> %val to <3 x i8>
  store <3 x i8> %narrow, ptr %p, align 1
  ret void
}
