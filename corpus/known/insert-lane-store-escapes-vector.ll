; RUN: llc -mtriple=aarch64-linux-gnu -O2 < %s
;
; What: load/insertelement/store becomes a scalar store with an unclamped index
; Report: https://github.com/llvm/llvm-project/issues/74248
; Kind: wrong-code
; Bad: 17.0.6
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Also: 22.1.8 gives the lane store a false alignment of 16, a memory-operand finding
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+64 %x=0xba7f5c6c23fff10d %y=0x296ef6933459a1a9 m0=8b..ba,e0..ff,00..5f m1=c2..ff,0001,27..a6
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %v = load <4 x i32>, ptr %p, align 16
  %w = insertelement <4 x i32> %v, i32 305419896, i64 %x
  store <4 x i32> %w, ptr %p, align 16
  store <4 x i32> zeroinitializer, ptr %q, align 16
  ret i64 0
}
