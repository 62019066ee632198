; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: the loaded byte is spilled between ldxrb and stxrb
; Kind: atomicity
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Rule: store-in-exclusive-pair
; Form-of: arm-spill-inside-exclusive-pair
; Message: a store to the stack

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x0 %y=0x0 m0=00*16 m1=00*8
define { i8, i1 } @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
entry:
  store i8 -1, ptr %p, align 1
  %pair = cmpxchg ptr %p, i8 -1, i8 1 monotonic monotonic, align 1
  %wide = zext i1 true to i8
  br label %block

block:
  %phi = phi i8 [ 0, %entry ], [ 1, %block ]
  %mul = mul i8 %wide, 8
  %addr = getelementptr i8, ptr %p, i8 %mul
  %old = atomicrmw xchg ptr %addr, ptr null monotonic, align 8
  %addr.2 = getelementptr i8, ptr %p, i8 %mul
  %val = load atomic ptr, ptr %addr.2 monotonic, align 8
  %narrow = trunc i64 %x to i8
  %narrow.2 = trunc i64 %y to i8
  %umin = call i8 @llvm.umin.i8(i8 %narrow.2, i8 9)
  call void @llvm.memset.p0.i8(ptr align 1 %p, i8 %narrow, i8 %umin, i1 false)
  store ptr %old, ptr %q, align 1
  %cmp = icmp ne i8 %phi, %wide
  br i1 %cmp, label %block, label %block.2

block.2:
  ret { i8, i1 } %pair
}

declare i8 @llvm.umin.i8(i8, i8)
declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
