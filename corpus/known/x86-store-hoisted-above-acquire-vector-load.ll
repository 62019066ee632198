; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=haswell < %s
;
; What: once a write-back of an acquire load of i128 is removed, a later store moves above the load
; Kind: access-trace
; Rule: barrier-crossed
; Bad: 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %val = load atomic i128, ptr %p acquire, align 16
  store i8 1, ptr %p16, align 1
  %cast = bitcast i128 %val to <16 x i8>
  store <16 x i8> %cast, ptr %p, align 1
  ret void
}
