; RUN: llc -mtriple=aarch64_be-linux-gnu < %s
;
; What: the high half of a <4 x i32> is stored as one 64-bit lane, which swaps its two words
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Shape: load shufflevector vector
; Shape: extractelement load vector
; Needs-IR: (shufflevector|extractelement) <
; C: void f(int *restrict p, int *restrict q, int *restrict r) { int a = p[0] + 1, b = p[1] + 1, c = p[2] + 1, d = p[3] + 1; q[0] = a; q[1] = b; q[2] = c; q[3] = d; r[0] = c; r[1] = d; }
; C-flags: --target=aarch64_be-linux-gnu
; Note: likely since https://github.com/llvm/llvm-project/pull/190320, which added the pattern

; INPUT @f: %p=m0+0 m0=80..8f
define void @f(ptr %p) nounwind {
  %val = load <4 x i32>, ptr %p, align 4
  %shuffle = shufflevector <4 x i32> %val, <4 x i32> splat (i32 1), <2 x i32> <i32 2, i32 3>
  store <2 x i32> %shuffle, ptr %p, align 4
  ret void
}

; INPUT @merged_lanes: %p=m0+0 m0=90..9f
define void @merged_lanes(ptr %p) nounwind {
  %p4 = getelementptr i8, ptr %p, i64 4
  %val = load <4 x i32>, ptr %p, align 4
  %lane = extractelement <4 x i32> %val, i32 2
  store i32 %lane, ptr %p, align 4
  %lane.2 = extractelement <4 x i32> %val, i32 3
  store i32 %lane.2, ptr %p4, align 4
  ret void
}
