; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the legalizer never ends on an i24 that is taken as <2 x i12> and extended
; Kind: hang
; Bad: 24.0.0
; Good: none
; Pass: Legalizer
; Shape: bitcast odd-width vector
; Varies: poison-flag
; Needs-IR: bitcast i\d+ .* to <
; Note: https://github.com/llvm/llvm-project/pull/215154 describes such a cycle, and avoids it for other casts

define void @f(ptr %p, i32 %x) nounwind {
  %narrow = trunc i32 %x to i24
  %cast = bitcast i24 %narrow to <2 x i12>
  %wide = sext <2 x i12> %cast to <2 x i16>
  store <2 x i16> %wide, ptr %p, align 1
  ret void
}
