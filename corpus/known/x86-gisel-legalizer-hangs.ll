; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mattr=+cx16 -global-isel -global-isel-abort=2 < %s
;
; What: llc never finishes
; Kind: hang
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 16.0.6
; Origin: collected

define i64 @f(ptr %p, ptr %q, i64 %a, i64 %b) nounwind {
  store <2 x i32> <i32 1, i32 2>, ptr %p, align 8
  ret i64 0
}
