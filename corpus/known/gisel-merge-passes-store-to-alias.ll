; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=2 < %s
;
; What: LoadStoreOpt takes a global and its alias for different objects, and merges a store past one to the other name
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1
; Pass: loadstore-opt
; Shape: alias
; Varies: three-stores load vector

@g = global [8 x i8] zeroinitializer, align 16
@g.2 = dso_local alias [8 x i8], ptr @g

; INPUT @f:
define void @f() nounwind {
  store i16 1, ptr @g, align 2
  store i8 2, ptr @g.2, align 1
  %addr = getelementptr i8, ptr @g, i64 2
  store i16 1, ptr %addr, align 2
  ret void
}
