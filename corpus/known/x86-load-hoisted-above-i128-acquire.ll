; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 < %s
;
; What: with AVX, a 16-byte acquire load does not keep a later load behind it
; Kind: access-trace
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Rule: barrier-crossed
; Message: above the acquire read of 16 bytes
; Needs-IR: load atomic i128
; C: void f(__int128 *p) { __atomic_load_n(p + 1, __ATOMIC_ACQUIRE); p[1] = p[0]; }
; C-flags: --target=x86_64-linux-gnu -march=x86-64-v3

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load atomic i128, ptr %p16 acquire, align 16
  %val.2 = load i128, ptr %p, align 16
  store i128 %val.2, ptr %p16, align 16
  ret void
}
