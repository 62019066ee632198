; RUN: llc -mtriple=mips-linux-gnu < %s
;
; What: the store of one i24 lane claims the alignment of its vector, and faults
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 23.1.4 24.0.0
; Form-of: insert-lane-store-overaligned-reorders-load
; Rule: fault

; INPUT @f: %p=m0+0 %x=0x1 m0=00*12
define void @f(ptr %p, i64 %x) nounwind {
  %val = load <4 x i24>, ptr %p, align 4
  %narrow = trunc i64 %x to i8
  %and = and i8 %narrow, 3
  %vec = insertelement <4 x i24> %val, i24 1, i8 %and
  store <4 x i24> %vec, ptr %p, align 4
  ret void
}
