; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: LoadStoreOpt merges a store at p-4 with a store at p+x as if x were 0
; Kind: wrong-code
; Bad: 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 14.0.6 15.0.6 16.0.6 17.0.6
; Origin: collected
; Pass: loadstore-opt
; Varies: three-stores load

; INPUT @f: %p=m0+68 %q=m1+65 %x=0x10 %y=0x2 m0=27..6a,90..a3 m1=71..b1
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %a = getelementptr i8, ptr %p, i64 -4
  %b = getelementptr i8, ptr %p, i64 %x
  store i32 1, ptr %a, align 4
  store i32 2, ptr %b, align 4
  ret i64 0
}
