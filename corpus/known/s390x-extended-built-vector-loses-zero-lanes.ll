; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 < %s
;
; What: the zero lanes of a vector that is built from loads and then sign-extended get a copy of a loaded lane
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 19.1.7
; Needs-IR: sext <

; INPUT @f: %p=m0+0 %q=m1+0 m0=90..97 m1=00*64
define void @f(ptr %p, ptr %q) nounwind {
  store <8 x i16> zeroinitializer, ptr %q, align 2
  %val = call <8 x i16> @llvm.masked.expandload.v8i16(ptr align 2 %p, <8 x i1> <i1 false, i1 false, i1 false, i1 true, i1 true, i1 true, i1 true, i1 false>, <8 x i16> zeroinitializer)
  %wide = sext <8 x i16> %val to <8 x i64>
  store <8 x i64> %wide, ptr %q, align 8
  ret void
}

declare <8 x i16> @llvm.masked.expandload.v8i16(ptr, <8 x i1>, <8 x i16>)
