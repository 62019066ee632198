; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: a 32-bit value that is extended and taken as a vector lands in the low lanes, as on a little-endian target
; Kind: wrong-code
; Bad: 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6
; Shape: bitcast vector
; Varies: load
; Needs-IR: = zext\b
; C: typedef unsigned char V __attribute__((vector_size(8))); void f(unsigned *p, V *q) { *q = (V)(unsigned long)(*p + 1) + 3; }
; C-flags: --target=aarch64_be-linux-gnu

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load i32, ptr %p, align 4
  %add = add i32 1, %val
  %wide = zext i32 %add to i64
  %cast = bitcast i64 %wide to <8 x i8>
  %and = and <8 x i8> %cast, splat (i8 3)
  store <8 x i8> %and, ptr %p, align 1
  ret void
}
