; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: lanes of a <4 x i48> are loaded after the stores that copy it over itself
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Pass: instruction selection
; Shape: alloca odd-width vector
; Varies: branch memcpy

; INPUT @f: %p=m0+0 %x=0x1 m0=a0..cf
define void @f(ptr %p, i32 %x) nounwind {
entry:
  %slot = alloca [40 x i8], align 16
  %narrow = trunc i32 %x to i1
  br i1 %narrow, label %block, label %block.2

block:
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %slot, ptr align 16 %p, i32 40, i1 false)
  %val = load <4 x i48>, ptr %slot, align 8
  %addr = getelementptr i8, ptr %slot, i32 16
  store <4 x i48> %val, ptr %addr, align 16
  %addr.2 = getelementptr i8, ptr %slot, i32 22
  store i64 2, ptr %addr.2, align 1
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %p, ptr align 16 %slot, i32 40, i1 false)
  ret void

block.2:
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
