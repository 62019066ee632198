; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: <8 x i64> is truncated with a tbl whose indices do not fit the byte order of its operands
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Shape: vector load
; Needs-IR: = trunc .*<

; INPUT @f: %p=m0+0 m0=90..cf
define void @f(ptr %p) nounwind {
  %val = load <8 x i64>, ptr %p, align 8
  %narrow = trunc <8 x i64> %val to <8 x i1>
  %and = and <8 x i1> %narrow, <i1 true, i1 true, i1 true, i1 true, i1 true, i1 false, i1 false, i1 false>
  %wide = zext <8 x i1> %and to <8 x i8>
  store <8 x i8> %wide, ptr %p, align 1
  ret void
}

; INPUT @condition: %p=m0+0 m0=90..cf
define void @condition(ptr %p) nounwind {
  %val = load <8 x i64>, ptr %p, align 8
  %narrow = trunc <8 x i64> %val to <8 x i1>
  %select = select <8 x i1> %narrow, <8 x i8> zeroinitializer, <8 x i8> splat (i8 1)
  store <8 x i8> %select, ptr %p, align 1
  ret void
}
