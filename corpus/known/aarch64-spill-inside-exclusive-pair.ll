; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a register is spilled between ldxrb and stxrb, which may clear the monitor on every attempt
; Kind: atomicity
; Rule: store-in-exclusive-pair
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: arm-spill-inside-exclusive-pair
; Message: a store to the stack
; Selector: any
; Shape:

; INPUT @f: %p=m0+0 %x=0x0 m0=00*16
define void @f(ptr %p, i64 %x) nounwind {
  store i8 34, ptr %p, align 1
  %pair = cmpxchg weak ptr %p, i8 34, i8 1 monotonic monotonic, align 1
  %and = and i64 %x, 3
  call void @llvm.memset.p0.i64(ptr align 1 %p, i8 1, i64 %and, i1 false)
  store <8 x i16> <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>, ptr %p, align 2
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
