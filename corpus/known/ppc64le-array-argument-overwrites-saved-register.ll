; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: the stray store of ppc64-array-argument-overwrites-saved-register, little-endian
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc64-arguments-stored-outside-frame

; INPUT @f: %p=m0+0 %q=m1+4 %x=0x0 %y=0x0 m0=00*8 m1=00000000
define void @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %val = load i64, ptr %p, align 8
  %val.2 = load [3 x i8], ptr %p, align 1
  %shl = shl i64 %x, 1
  %cmp = icmp sle i64 %shl, 1
  %wide = zext i1 %cmp to i8
  %ptrtoint = ptrtoint ptr %q to i8
  %cmp.2 = icmp ult i8 %wide, %ptrtoint
  %wide.2 = zext i1 %cmp.2 to i64
  call void @callee(ptr %p, i64 %x, i64 %val, i64 %y, i64 %wide.2, i64 1, [3 x i8] %val.2)
  ret void
}

define void @callee(ptr %p, i64 %x, i64 %y, i64 %z, i64 %z.2, i64 %z.3, [3 x i8] %z.4) nounwind {
  ret void
}
