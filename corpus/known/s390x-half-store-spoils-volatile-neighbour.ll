; RUN: llc -mtriple=s390x-linux-gnu -mcpu=z13 < %s
;
; What: the stey of s390x-half-store-with-long-offset-too-wide, which writes over the bytes of a volatile read
; Kind: access-trace
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Same-cause: s390x-half-store-with-long-offset-too-wide

; INPUT @f: %p=m0+76 %x=0x0 m0=00*76
define void @f(ptr %p, i64 %x) nounwind {
  %p.minus74 = getelementptr i8, ptr %p, i64 -74
  %p.minus72 = getelementptr i8, ptr %p, i64 -72
  store volatile i16 0, ptr %p.minus72, align 2
  %val = load volatile i16, ptr %p.minus72, align 2
  %narrow = trunc i64 %x to i8
  %sitofp = sitofp i8 %narrow to half
  %cast = bitcast half %sitofp to i16
  store i16 %cast, ptr %p.minus74, align 2
  ret void
}
