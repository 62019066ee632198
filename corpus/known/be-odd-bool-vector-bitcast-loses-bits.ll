; RUN: llc -mtriple=s390x-linux-gnu -O2 < %s
;
; What: bitcast i11 to <11 x i1> gives wrong lanes on big-endian (also seen on aarch64_be, powerpc, mips)
; Report: https://github.com/rust-lang/rust/issues/127205
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Good: none
; Origin: collected
; Pass: instruction selection
; Shape: bitcast bool odd-lanes odd-width
; Shape: bitcast odd-lanes odd-width
; Shape: bitcast odd-lanes masked.store
; Shape: bitcast odd-lanes vp.store
; Varies: load extractelement select atomicrmw xchg
; Architectures: big-endian

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %t = trunc i64 %x to i11
  %m = bitcast i11 %t to <11 x i1>
  %z = zext <11 x i1> %m to <11 x i8>
  store <11 x i8> %z, ptr %p, align 1
  ret i64 0
}
