; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: the mask of a gather is an i6 that is read back as a <6 x i1> from the wrong end of its byte
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: be-odd-bool-vector-bitcast-loses-bits
; Architectures: big-endian

; INPUT @f: %p=m0+0 m0=80..87
define void @f(ptr %p) nounwind {
  %addr = getelementptr i32, ptr %p, <6 x i64> splat (i64 1)
  %cast = bitcast i6 1 to <6 x i1>
  %val = call <6 x i8> @llvm.masked.gather.v6i8.v6p0(<6 x ptr> align 1 %addr, <6 x i1> %cast, <6 x i8> splat (i8 1))
  %select = select <6 x i1> %cast, <6 x i8> %val, <6 x i8> zeroinitializer
  store <6 x i8> %select, ptr %p, align 1
  ret void
}

declare <6 x i8> @llvm.masked.gather.v6i8.v6p0(<6 x ptr>, <6 x i1>, <6 x i8>)
