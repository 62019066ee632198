; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: LoadStoreOpt drops the aliased middle store from a run and merges the rest as if still adjacent: a value lands at the wrong address
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Good: 13.0.1
; Origin: collected
; Pass: loadstore-opt
; Shape: three-stores
; Varies: branch

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %b = getelementptr i8, ptr %p, i64 2
  %c = getelementptr i8, ptr %p, i64 4
  %d = getelementptr i8, ptr %p, i64 6
  store i16 11, ptr %p, align 2
  store i16 22, ptr %b, align 2
  %v = load i16, ptr %b, align 2
  store i16 33, ptr %c, align 2
  store i16 44, ptr %d, align 2
  %r = zext i16 %v to i64
  ret i64 %r
}
