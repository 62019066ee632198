; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: LoadStoreOpt takes base+variable for base+0 and merges it with the store at base+size
; Report: https://github.com/llvm/llvm-project/issues/90242
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4
; Good: 13.0.1 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: loadstore-opt

; INPUT @f: %p=m0+64 %q=m1+65 %x=0x10 %y=0x2 m0=2b..6a,90..a1 m1=71..b1
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %a = getelementptr i8, ptr %p, i64 %x
  %b = getelementptr i8, ptr %p, i64 2
  store i16 4660, ptr %a, align 2
  store i16 22136, ptr %b, align 2
  ret i64 0
}
