; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: a byte umax or umin compares with the whole register, whose high bits are not cleared
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: atomicrmw min-max
; Varies: load atomic volatile
; Needs-IR: atomicrmw (volatile )?u(max|min) .*, i(8|16)\b
; C: unsigned char f(unsigned char *p) { return __atomic_fetch_min(p, 200, __ATOMIC_RELAXED); }
; C-flags: --target=powerpc64le-linux-gnu

; INPUT @f: %p=m0+0 %x=0x7c42 m0=8c8d8e8f
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %old = atomicrmw umax ptr %p, i8 %narrow monotonic, align 1
  ret void
}
