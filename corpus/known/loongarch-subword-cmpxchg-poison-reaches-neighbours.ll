; RUN: llc -mtriple=loongarch64-linux-gnu -O3 < %s
;
; What: a new value that is poison by trunc nuw is not masked, so cmpxchg changes the neighbouring bytes
; Kind: wrong-code
; Bad: 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 16.0.6 17.0.6 18.1.8 19.1.7

; INPUT @f: %p=m0+0 %x=0x82d5 m0=00000000
define void @f(ptr %p, i64 %x) nounwind {
  store i8 -127, ptr %p, align 1
  %narrow = trunc nuw i64 %x to i8
  %pair = cmpxchg ptr %p, i8 -127, i8 %narrow monotonic monotonic, align 1
  ret void
}
