; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=2 < %s
;
; What: LoadStoreOpt sinks a store past an access that overlaps it, if an unrelated access comes before the run
; Kind: wrong-code
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Pass: loadstore-opt
; Shape: three-stores five-accesses
; Varies: vector float half i128 odd-width branch

; INPUT @f: %p=m0+0 %q=m1+0 m0=00*12 m1=00*20
define void @f(ptr %p, ptr noalias dereferenceable(17) %q) nounwind {
  %p4 = getelementptr i8, ptr %p, i64 4
  %p6 = getelementptr i8, ptr %p, i64 6
  %p8 = getelementptr i8, ptr %p, i64 8
  store i8 1, ptr %p, align 1
  store i16 3, ptr %p4, align 2
  store i16 4, ptr %p6, align 2
  %val = load <4 x i16>, ptr %p, align 2
  store <4 x i16> %val, ptr %q, align 2
  store i16 6, ptr %p8, align 2
  ret void
}
