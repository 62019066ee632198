; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 -O0 < %s
;
; What: vlgvh writes all of a register whose high word holds another value
; Kind: wrong-code
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x8 %y=0x0 m0=00*8 m1=00000000
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %val = load half, ptr %p, align 2
  %fadd = fadd half 0xH0000, %val
  %narrow = trunc i64 %x to i16
  %cast = bitcast half %fadd to i16
  %cmp = icmp ugt i16 %narrow, 1
  %wide = zext i16 %cast to i64
  %select = select i1 %cmp, i64 %x, i64 %wide
  %narrow.2 = trunc i64 %select to i32
  %sitofp = sitofp i32 %narrow.2 to float
  store ptr %q, ptr %p, align 1
  %cast.2 = bitcast float %sitofp to i32
  %wide.2 = zext i32 %cast.2 to i64
  %add = add i64 %wide.2, %y
  %add.2 = add i64 %add, %x
  ret i64 %add.2
}
