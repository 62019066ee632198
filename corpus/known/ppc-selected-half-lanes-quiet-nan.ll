; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: half lanes that a select only passes on are converted to double and back, which makes a signalling NaN quiet
; Kind: wrong-code
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8
; Shape: half select

; INPUT @f: %p=m0+0 m0=0674ee69c146dc3ebb278b0c92e961fd
define void @f(ptr %p) nounwind {
  %val = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 2 %p, <8 x i1> <i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 false>, <8 x half> undef)
  %val.2 = load <8 x half>, ptr %p, align 2
  %select = select <8 x i1> <i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 false>, <8 x half> %val, <8 x half> %val.2
  store <8 x half> %select, ptr %p, align 2
  ret void
}

declare <8 x half> @llvm.masked.load.v8f16.p0(ptr, <8 x i1>, <8 x half>)
