; RUN: llc -mtriple=powerpc-linux-gnu < %s
;
; What: an i72 is put on the stack as 12 bytes and read back as <3 x i24> from the start
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: be-odd-bool-vector-bitcast-loses-bits

; INPUT @f: %p=m0+0 %x=0x1 m0=00*12
define void @f(ptr %p, i64 %x) nounwind {
  %wide = zext i64 %x to i72
  %cast = bitcast i72 %wide to <3 x i24>
  call void @callee(ptr %p, <3 x i24> %cast)
  ret void
}

define void @callee(ptr %p, <3 x i24> %x) nounwind {
  store <3 x i24> %x, ptr %p, align 4
  ret void
}
