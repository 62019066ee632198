; RUN: llc -mtriple=mipsel-linux-gnu -O2 -mcpu=mips32r2 < %s
;
; What: the operand is shifted and compared without being extended
; Report: https://github.com/taiki-e/portable-atomic/issues/2
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: none
; Origin: collected

define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 20
  %v = trunc i32 %a to i8
  %old = atomicrmw max ptr %p, i8 %v monotonic, align 1
  store i8 %old, ptr %o, align 1
  ret void
}
