; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: a volatile vector of which one lane is splatted is narrowed to a splatting load of that lane
; Kind: access-trace
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: there is a read of
; Shape: load shufflevector vector volatile
; Shape: extractelement load vector volatile
; Needs-IR: load volatile <
; C: typedef int V __attribute__((vector_size(16))); void f(volatile V *p, V *q) { V v = *p; *q = (V){v[1], v[1], v[1], v[1]}; }
; C-flags: --target=powerpc64le-linux-gnu -mcpu=pwr9

; INPUT @f: %p=m0+0 %q=m1+0 m0=00*8 m1=00*16
define void @f(ptr %p, ptr %q) nounwind {
  %val = load volatile <2 x i32>, ptr %p, align 8
  %splat = shufflevector <2 x i32> %val, <2 x i32> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  store <4 x i32> %splat, ptr %q, align 16
  ret void
}

; INPUT @stored_twice: %p=m0+0 m0=00*16
define void @stored_twice(ptr %p) nounwind {
  %p8 = getelementptr i8, ptr %p, i64 8
  %val = load volatile <2 x i64>, ptr %p, align 8
  %lane = extractelement <2 x i64> %val, i32 1
  store i64 %lane, ptr %p, align 8
  store i64 %lane, ptr %p8, align 8
  ret void
}
