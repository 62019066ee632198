; RUN: llc -mtriple=riscv64-linux-gnu < %s
;
; What: the dropped store of byte-index-wrap-drops-store, on RISC-V
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: narrow-index-wrap-ignored
; Needs-IR: (?s)add i8 .*(sext i8|getelementptr [^\n]*, i8 %)
; Architectures: any

; INPUT @f: %p=m0+123 %x=0x7e m0=00*260
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %add = add i8 %narrow, 7
  %addr = getelementptr i8, ptr %p, i8 %add
  store i8 1, ptr %addr, align 1
  %add.2 = add i8 %narrow, -5
  %addr.2 = getelementptr i8, ptr %p, i8 %add.2
  store i128 2, ptr %addr.2, align 16
  ret void
}
