; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=instcombine -S < %s
;
; What: a select is folded into the masked load that it reads, and the load moves below a store to its memory
; Report: https://github.com/llvm/llvm-project/issues/215453
; Kind: wrong-code
; Bad: 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 23.1.4 24.0.0
; Pass: instcombine
; Shape: masked.load select
; Varies: insertelement bitcast memset

define <4 x i16> @f(ptr %p, <4 x i1> %m) {
  %v = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr align 1 %p, <4 x i1> %m, <4 x i16> poison)
  store i8 7, ptr %p
  %r = select <4 x i1> %m, <4 x i16> %v, <4 x i16> <i16 1, i16 1, i16 1, i16 1>
  ret <4 x i16> %r
}

declare <4 x i16> @llvm.masked.load.v4i16.p0(ptr, <4 x i1>, <4 x i16>)
