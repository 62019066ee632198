; RUN: llc -mtriple=x86_64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the spill of x86-gisel-extension-spilled-as-float, of the byte that a memset is given
; Same-cause: x86-gisel-extension-spilled-as-float
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Shape: memset
; Varies: variable-index
; Needs-IR: = trunc i16 .* to i8

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x0 %y=0x0 m0=00000000 m1=00*24
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %val = load i16, ptr %p, align 2
  %wide = sext i16 16 to i64
  %add = add i64 %y, %wide
  call void @llvm.memset.p0.i64(ptr align 1 %p, i8 1, i64 1, i1 false)
  %and = and i64 %x, 3
  %narrow = trunc i16 %val to i8
  %q16 = getelementptr i8, ptr %q, i64 16
  call void @llvm.memset.p0.i64(ptr align 1 %q16, i8 %narrow, i64 8, i1 false)
  %addr = getelementptr i64, ptr %p, i64 %and
  store i8 1, ptr %addr, align 1
  %add.2 = add i64 %add, 1
  %add.3 = add i64 %add.2, %x
  ret i64 %add.3
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
