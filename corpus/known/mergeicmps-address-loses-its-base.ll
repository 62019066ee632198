; RUN: opt -mtriple=x86_64-linux-gnu -passes=mergeicmps -S < %s
;
; What: an address is copied to the new block without the getelementptr that it is based on, which is deleted: a load through poison
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: mergeicmps
; Message: an access through undef or poison
; Message: at 0x

; INPUT @f: %p=m0+0 m0=00*64
define void @f(ptr dereferenceable(64) %p) nounwind {
entry:
  %p10 = getelementptr i8, ptr %p, i64 10
  %p14 = getelementptr i8, ptr %p, i64 14
  %val = load i8, ptr %p10, align 1
  %val.2 = load i8, ptr %p14, align 1
  %cmp = icmp eq i8 %val, %val.2
  br i1 %cmp, label %block, label %block.3

block:
  %p9 = getelementptr i8, ptr %p, i64 9
  %val.3 = load i8, ptr %p9, align 1
  %p13 = getelementptr i8, ptr %p, i64 13
  %val.4 = load i8, ptr %p13, align 1
  %cmp.2 = icmp eq i8 %val.3, %val.4
  br i1 %cmp.2, label %block.2, label %block.3

block.2:
  %p0 = getelementptr i8, ptr %p, i64 0
  %val.5 = load i8, ptr %p0, align 1
  %addr = getelementptr i8, ptr %p0, i64 4
  %val.6 = load i8, ptr %addr, align 1
  %cmp.3 = icmp eq i8 %val.5, %val.6
  br label %block.3

block.3:
  %phi = phi i1 [ false, %entry ], [ false, %block ], [ %cmp.3, %block.2 ]
  %wide = zext i1 %phi to i8
  store i8 %wide, ptr %p, align 1
  ret void
}
