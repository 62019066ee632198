; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: two extracted lanes are loaded again as one vector, after a store that overwrites one of them
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Pass: DAG store merging
; Shape: extractelement vector
; Varies: odd-lanes float
; C: typedef long V __attribute__((vector_size(32), aligned(8))); void f(long *p) { V v = *(V *)p; p[3] = v[3]; p[4] = v[2]; *(char *)(p + 2) = 1; }
; C-flags: --target=powerpc64le-linux-gnu -mcpu=pwr9

; INPUT @f: %p=m0+0 m0=00*40
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %p24 = getelementptr i8, ptr %p, i64 24
  %p32 = getelementptr i8, ptr %p, i64 32
  %val = load <4 x i64>, ptr %p, align 8
  %lane = extractelement <4 x i64> %val, i32 3
  store i64 %lane, ptr %p24, align 8
  %lane.2 = extractelement <4 x i64> %val, i32 2
  store i64 %lane.2, ptr %p32, align 8
  store i8 1, ptr %p16, align 1
  ret void
}
