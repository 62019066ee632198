; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: the wrong lanes of aarch64-be-zext-bitcast-fills-wrong-lanes, kept by a masked load
; Kind: wrong-code
; Bad: 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6
; Form-of: aarch64-be-zext-bitcast-fills-wrong-lanes

; INPUT @f: %p=m0+0 %x=0xe m0=00*8
define void @f(ptr %p, i32 %x) nounwind {
  %wide = zext i32 %x to i64
  %cast = bitcast i64 %wide to <8 x i8>
  %val = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr align 1 %p, <8 x i1> <i1 false, i1 false, i1 true, i1 false, i1 true, i1 false, i1 false, i1 true>, <8 x i8> %cast)
  store <8 x i8> %val, ptr %p, align 1
  ret void
}

declare <8 x i8> @llvm.masked.load.v8i8.p0(ptr, <8 x i1>, <8 x i8>)
