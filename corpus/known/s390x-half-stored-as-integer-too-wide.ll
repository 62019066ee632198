; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 < %s
;
; What: the four-byte store of s390x-half-store-with-long-offset-too-wide, for a half that is cast to i16
; Kind: wrong-code
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Form-of: s390x-half-store-with-long-offset-too-wide

; INPUT @f: %p=m0+4 m0=80..87
define void @f(ptr %p) nounwind {
  %p.minus1 = getelementptr i8, ptr %p, i64 -1
  %val = load half, ptr %p, align 2
  %cast = bitcast half %val to i16
  store i16 %cast, ptr %p.minus1, align 1
  ret void
}
