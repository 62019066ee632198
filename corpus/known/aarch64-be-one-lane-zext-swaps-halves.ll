; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: a <1 x i32> is extended to <1 x i64> with its halves swapped
; Kind: wrong-code
; Bad: 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 13.0.1 14.0.6 15.0.6 24.0.0
; Shape: odd-lanes masked.scatter
; Shape: odd-lanes masked.gather
; Shape: odd-lanes vp.scatter
; Shape: odd-lanes vp.gather
; Varies: insertelement load
; Needs-IR: <1 x
; C: typedef unsigned A __attribute__((vector_size(4))); typedef unsigned long B __attribute__((vector_size(8))); void f(A *p, B *q) { *q += __builtin_convertvector(*p & 3, B); }
; C-flags: --target=aarch64_be-linux-gnu

; INPUT @f: %p=m0+0 m0=80..87
define void @f(ptr %p) nounwind {
  %val = load <1 x i32>, ptr %p, align 4
  %and = and <1 x i32> %val, splat (i32 3)
  %addr = getelementptr i16, ptr %p, <1 x i32> %and
  call void @llvm.masked.scatter.v1i8.v1p0(<1 x i8> splat (i8 1), <1 x ptr> align 1 %addr, <1 x i1> splat (i1 true))
  ret void
}

declare void @llvm.masked.scatter.v1i8.v1p0(<1 x i8>, <1 x ptr>, <1 x i1>)
