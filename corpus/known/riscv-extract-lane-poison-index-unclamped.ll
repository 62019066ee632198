; RUN: llc -mtriple=riscv64-linux-gnu -mattr=+m,+v < %s
;
; What: the missing clamp of extract-lane-poison-index-unclamped, on RISC-V with vectors
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 24.0.0
; Form-of: extract-lane-poison-index-unclamped
; Rule: fault

; INPUT @f: %x=0xe0
define i32 @f(i64 %x) nounwind {
  %add = add nuw i64 %x, -8
  %xor = xor i64 %add, -1
  %lane = extractelement <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, i64 %xor
  ret i32 %lane
}
