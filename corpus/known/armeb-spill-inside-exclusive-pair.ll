; RUN: llc -mtriple=armebv7a-linux-gnueabihf < %s
;
; What: the new value of a cmpxchg is spilled between ldrexd and strexd
; Kind: atomicity
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Rule: store-in-exclusive-pair
; Form-of: arm-spill-inside-exclusive-pair
; Message: a store to the stack

; INPUT @f: %p=m0+0 %q=m0+0 %x=0x0 %y=0x0 m0=00*8
define void @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %slot = alloca [8 x i8], align 16
  store i64 %x, ptr %slot, align 8
  %val = load i32, ptr %slot, align 4
  %narrow = trunc i64 %x to i8
  %old = atomicrmw min ptr %q, i8 %narrow monotonic, align 1
  store atomic i64 %y, ptr %p monotonic, align 8
  %xor = xor i64 %y, %x
  %wide = sext i32 %val to i64
  %pair = cmpxchg ptr %p, i64 %xor, i64 %wide monotonic monotonic, align 8
  ret void
}
