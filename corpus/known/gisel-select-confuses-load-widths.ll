; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: two zero-extending invariant loads of different widths are treated as one value
; Report: https://github.com/llvm/llvm-project/issues/53524
; Kind: wrong-code
; Bad: 13.0.1 14.0.6
; Good: 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: invariant load select

; INPUT @f: %p=m0+64 %q=m1+65 %x=0x0 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(i8* dereferenceable(8) %p, i8* %q, i64 %x, i64 %y) nounwind {
  %b = load i8, i8* %p, align 2, !invariant.load !0
  %tp.1 = bitcast i8* %p to i16*
  %h = load i16, i16* %tp.1, align 2, !invariant.load !0
  %zb = zext i8 %b to i64
  %zh = zext i16 %h to i64
  %c = icmp ne i64 %x, 0
  %r = select i1 %c, i64 %zb, i64 %zh
  ret i64 %r
}
!0 = !{}
