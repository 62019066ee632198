; RUN: llc -mtriple=loongarch64-linux-gnu < %s
;
; What: an atomic ld.d whose high half is not used becomes ld.w
; Kind: access-trace
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 16.0.6 17.0.6 18.1.8
; Rule: atomic-changed
; Pass: loongarch-opt-w-instrs
; Same-cause: loongarch-volatile-load-narrowed-to-word

; INPUT @f: %p=m0+0 m0=88..8f
define i32 @f(ptr %p) nounwind {
  %val = load atomic ptr, ptr %p monotonic, align 8
  %ptrtoint = ptrtoint ptr %val to i32
  %smax = call i32 @llvm.smax.i32(i32 1, i32 %ptrtoint)
  ret i32 %smax
}

declare i32 @llvm.smax.i32(i32, i32)
