; RUN: llc -mtriple=aarch64_be-linux-gnu -O2 < %s
;
; What: bitcast(insertelement undef, x, 0) puts x in the low half on big-endian (no memory access involved)
; Report: https://github.com/llvm/llvm-project/issues/225436
; Kind: wrong-code
; Bad: 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: bitcast insertelement vector
; Varies: load
; Architectures: big-endian

; INPUT @f: %p=m0+65 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1a..5a,80..bf m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %w = trunc i64 %x to i32
  %v = insertelement <2 x i32> undef, i32 %w, i32 0
  %c = bitcast <2 x i32> %v to i64
  %s = lshr i64 %c, 32
  ret i64 %s
}

; INPUT @three_lanes: %p=m0+0 m0=00*8
define void @three_lanes(ptr %p) nounwind {
  %vec = insertelement <3 x i16> undef, i16 21527, i32 0
  %cast = bitcast <3 x i16> %vec to i48
  store volatile i48 %cast, ptr %p, align 8
  ret void
}
