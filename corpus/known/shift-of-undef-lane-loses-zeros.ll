; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: a shift that leaves only the bits of an undef lane is folded to undef, although it shifts in zeros
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Shape: bitcast insertelement vector
; Needs-IR: insertelement <.*> undef
; Needs-IR: = lshr 
; Architectures: x86_64 aarch64

; INPUT @f: %p=m0+0 %x=0x0 m0=90..97
define void @f(ptr %p, i64 %x) nounwind {
  %sub = sub i64 %x, 1
  %narrow = trunc i64 %sub to i32
  %vec = insertelement <2 x i32> undef, i32 %narrow, i32 0
  %cast = bitcast <2 x i32> %vec to i64
  %lshr = lshr i64 %cast, 32
  store i64 %lshr, ptr %p, align 8
  ret void
}
