; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 -O3 < %s
;
; What: the lanes of a half splat are stored at a negative offset as four bytes each
; Kind: wrong-code
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Form-of: s390x-half-store-with-long-offset-too-wide
; Needs-IR: half

; INPUT @f: %p=m0+40 m0=80..ab
define void @f(ptr %p) nounwind {
  %p.minus40 = getelementptr i8, ptr %p, i64 -40
  %val = load <2 x half>, ptr %p, align 2
  %shuffle = shufflevector <2 x half> %val, <2 x half> zeroinitializer, <2 x i32> zeroinitializer
  store <2 x half> %shuffle, ptr %p.minus40, align 2
  ret void
}
