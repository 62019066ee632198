; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z14 < %s
;
; What: the two halves of a <4 x ptr> argument on the stack lie 8 bytes apart, so three lanes get one pointer
; Form-of: s390x-bool-vector-on-stack-loses-half
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8

; INPUT @f: %filler=0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0 %targets=m0+0,m0+1,m0+2,m0+3 m0=80818283
define void @f(<16 x i64> %filler, <4 x ptr> %targets) nounwind {
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> zeroinitializer, <4 x ptr> align 1 %targets, <4 x i1> splat (i1 true))
  ret void
}
