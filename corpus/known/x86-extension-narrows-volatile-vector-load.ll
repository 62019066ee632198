; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=nehalem < %s
;
; What: a volatile vector that is extended, and used only in its low half, is read with an 8-byte pmovsx
; Kind: access-trace
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: there is a read of
; Shape: shufflevector vector volatile
; Shape: vp.scatter volatile
; Shape: extractelement vector volatile
; Needs-IR: load volatile <
; Needs-IR: = [sz]ext <
; C: typedef int V __attribute__((vector_size(16))); typedef long W __attribute__((vector_size(16))); void f(volatile V *p, W *q) { V v = *p; *q = (W){v[0], v[1]}; }
; C-flags: --target=x86_64-linux-gnu -msse4.1

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load volatile <4 x i32>, ptr %p, align 4
  %wide = sext <4 x i32> %val to <4 x i64>
  %addr = getelementptr i64, ptr %p, <4 x i64> splat (i64 1)
  call void @llvm.vp.scatter.v4i64.v4p0(<4 x i64> %wide, <4 x ptr> align 8 %addr, <4 x i1> splat (i1 true), i32 1)
  ret void
}

declare void @llvm.vp.scatter.v4i64.v4p0(<4 x i64>, <4 x ptr>, <4 x i1>, i32)

; INPUT @low_half: %p=m0+0 m0=00*16
define void @low_half(ptr %p) nounwind {
  %val = load volatile <4 x i32>, ptr %p, align 4
  %wide = sext <4 x i32> %val to <4 x i64>
  %low = shufflevector <4 x i64> %wide, <4 x i64> poison, <2 x i32> <i32 0, i32 1>
  store <2 x i64> %low, ptr %p, align 4
  ret void
}
