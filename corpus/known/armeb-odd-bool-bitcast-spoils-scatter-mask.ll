; RUN: llc -mtriple=armebv7a-linux-gnueabihf < %s
;
; What: the mask of a scatter is an i3 that is read back as a <3 x i1> from the wrong bits
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: be-odd-bool-vector-bitcast-loses-bits

; INPUT @f: %p=m0+0 %count=0x3 m0=00*4
define void @f(ptr %p, i32 %count) nounwind {
  %lanes = getelementptr i8, ptr %p, <3 x i32> <i32 0, i32 1, i32 2>
  %mask = bitcast i3 2 to <3 x i1>
  call void @llvm.vp.scatter.v3i8.v3p0(<3 x i8> splat (i8 1), <3 x ptr> %lanes, <3 x i1> %mask, i32 %count)
  ret void
}

declare void @llvm.vp.scatter.v3i8.v3p0(<3 x i8>, <3 x ptr>, <3 x i1>, i32)
