; RUN: llc -mtriple=thumbv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: a half that is cast to <16 x i1> leaves an extension that cannot be selected
; Same-cause: arm-half-constant-as-bytes-repeats-low-byte
; Kind: crash
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Message: Cannot select: any_extend

; INPUT @f: %p=m0+0 %x=0x0 m0=00*16
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %uitofp = uitofp i8 %narrow to half
  %cast = bitcast half %uitofp to i16
  %cast.2 = bitcast i16 %cast to <16 x i1>
  %wide = zext <16 x i1> %cast.2 to <16 x i8>
  store <16 x i8> %wide, ptr %p, align 1
  ret void
}
