; RUN: llc -mtriple=mips64-linux-gnuabi64 < %s
;
; What: an i72 is put on the stack as 16 bytes and read back as <3 x i24> from the start, where big-endian has the padding
; Kind: wrong-code
; Form-of: be-odd-bool-vector-bitcast-loses-bits
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Architectures: big-endian

; INPUT @f: %p=m0+0 m0=00*12
define void @f(ptr %p) nounwind {
  %cast = bitcast i72 16 to <3 x i24>
  %umin = call <3 x i24> @llvm.umin.v3i24(<3 x i24> splat (i24 1), <3 x i24> %cast)
  store <3 x i24> %umin, ptr %p, align 4
  ret void
}

declare <3 x i24> @llvm.umin.v3i24(<3 x i24>, <3 x i24>)
