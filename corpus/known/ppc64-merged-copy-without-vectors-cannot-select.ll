; RUN: llc -mtriple=powerpc64-linux-musl -mcpu=pwr8 -target-abi=elfv2 < %s
;
; What: under noimplicitfloat, a copy of 16 bytes becomes an i128 load and store, which cannot be selected
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: Cannot select: store
; Needs-IR: noimplicitfloat
; Shape: load
; Shape: masked.load masked.store
; Varies: alloca half vector

; INPUT @f: %p=m0+0 %q=m1+0 m0=00*16 m1=00*32
define void @f(ptr %p, ptr %q) nounwind noimplicitfloat {
  %p8 = getelementptr i8, ptr %p, i64 8
  %q16 = getelementptr i8, ptr %q, i64 16
  %q24 = getelementptr i8, ptr %q, i64 24
  %val = load i64, ptr %p, align 8
  %val.2 = load i64, ptr %p8, align 8
  store i64 %val, ptr %q16, align 8
  store i64 %val.2, ptr %q24, align 8
  ret void
}

; INPUT @whole: %p=m0+0 %q=m1+0 m0=00*16 m1=00*16
define void @whole(ptr %p, ptr %q) nounwind noimplicitfloat {
  %val = load i128, ptr %q, align 16
  store i128 %val, ptr %p, align 16
  ret void
}
