; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: a <7 x float> crosses blocks as single floats, and is built again by way of double
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc-built-float-vector-quiets-nan

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x0 m0=00*28 m1=0000c0ff80bf7fff72410080c07f80ff9cbf0000c57f3cc081ff80bf
define void @f(ptr %p, ptr %q, i64 %x) nounwind {
entry:
  %val = load <7 x float>, ptr %q, align 4
  br label %block

block:
  %narrow = trunc i64 %x to i1
  br i1 %narrow, label %block, label %block.2

block.2:
  store <7 x float> %val, ptr %p, align 4
  ret void
}
