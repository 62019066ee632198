; RUN: llc -mtriple=riscv32-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: the crash of gisel-repeated-bswap-crashes, with 32-bit values on a 32-bit target
; Form-of: gisel-repeated-bswap-crashes
; Kind: crash
; Bad: 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: segmentation fault
; Shape: bswap
; Needs-IR: bswap\.i32

; INPUT @f: %x=0x0
define i32 @f(i64 %x) nounwind {
  %narrow = trunc i64 %x to i32
  %bswap = call i32 @llvm.bswap.i32(i32 %narrow)
  %bswap.2 = call i32 @llvm.bswap.i32(i32 %narrow)
  %narrow.2 = trunc i32 %bswap.2 to i8
  %wide = zext i8 %narrow.2 to i32
  %add = add i32 %wide, %bswap
  ret i32 %add
}

declare i32 @llvm.bswap.i32(i32)
