; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=2 < %s
;
; What: a byte lane of an odd-length vector is copied from the flags register
; Report: https://github.com/llvm/llvm-project/pull/175810
; Fix: https://github.com/llvm/llvm-project/pull/175810
; Kind: wrong-code
; Bad: 21.1.8 22.1.8
; Good: 18.1.8 19.1.7 20.1.8 23.1.4 24.0.0
; Shape: extractelement odd-lanes
; Varies: variable-lane
; Note: see also https://github.com/llvm/llvm-project/issues/213935

; INPUT @f: %p=m0+0 %x=0x0 m0=90..97
define void @f(ptr %p, i64 %x) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %val = load <7 x i8>, ptr %p, align 1
  %lane = extractelement <7 x i8> %val, i32 2
  store i8 %lane, ptr %p, align 1
  %and = and i64 %x, 7
  %lane.2 = extractelement <7 x i8> %val, i64 %and
  store i8 %lane.2, ptr %p1, align 1
  ret void
}
