; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: the narrowed lane store keeps the vector alignment, so alias analysis lets an earlier load sink past it
; Report: https://github.com/llvm/llvm-project/issues/215530
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 23.1.4 24.0.0
; Origin: collected
; Also: 18.1.8 already gives the lane store a false alignment of 8, a memory-operand finding
; Varies: extractelement
; Architectures: any

; INPUT @f: %p=m0+64 %q=m0+64 %x=0x1 %y=0x7f m0=e7ad00000900d7e8000001000100000000000000010091dd0400ffff0000010015c03bdb0100ffff000000000000ffffb2a7bae6010055bc01000100020000000100000000000000ffffffff0100010037e9ffff00000000010046ec03000000000000000100010000000000010000000100ffffffff60b500000100020045c600001ec4070001000000b7a85ec50000ffff01000000070001002c9600000200010001000200ffff0fda00000c94b2fa9896000020ec0000ffff0000cdcfbfba
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %u = load i64, ptr %q, align 8
  %h = lshr i64 %u, 32
  %old = trunc i64 %h to i32
  %w = trunc i64 %y to i32
  %v = load <2 x i32>, ptr %p, align 8
  %n = insertelement <2 x i32> %v, i32 3, i64 %x
  store <2 x i32> %n, ptr %p, align 8
  %d = add i32 %w, %old
  %r = zext i32 %d to i64
  ret i64 %r
}
