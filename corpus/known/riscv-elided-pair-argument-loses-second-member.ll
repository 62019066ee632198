; RUN: llc -mtriple=riscv64-linux-gnu < %s
;
; What: the reused slots of elided-pair-argument-loses-second-member, on RISC-V
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: elided-pair-argument-loses-second-member
; Report: https://github.com/llvm/llvm-project/issues/218676

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, i128 2, { i64, i32, i32 } zeroinitializer, i128 5, { i32, i32 } { i32 380971948, i32 -60758633 })
  ret void
}

define void @callee(ptr %p, i128 %x, { i64, i32, i32 } %y, i128 %z, { i32, i32 } %z.2) nounwind {
  %slot = alloca { i32, i32 }, align 1
  store { i32, i32 } %z.2, ptr %slot, align 1
  %val = load { i32, i32 }, ptr %slot, align 1
  %field = extractvalue { i32, i32 } %val, 1
  store i32 %field, ptr %p, align 4
  ret void
}
