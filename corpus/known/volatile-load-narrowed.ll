; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: a volatile 4-byte load is narrowed to one byte
; Kind: access-trace
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Origin: collected
; Rule: volatile-changed
; Pass: DAG load-op-store narrowing
; Varies: fabs fneg float bitcast
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %old = load volatile i32, ptr %p, align 4
  %new = or i32 %old, 256
  store i32 %new, ptr %p, align 4
  ret i64 0
}
