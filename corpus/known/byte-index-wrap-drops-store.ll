; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a store is taken to be overwritten, though its i8 index wraps
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: narrow-index-wrap-ignored
; Needs-IR: (?s)add i8 .*(sext i8|getelementptr [^\n]*, i8 %)
; Architectures: any

; INPUT @f: %p=m0+125 %x=0x7e m0=00*258
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %add = add i8 %narrow, 5
  %addr = getelementptr i8, ptr %p, i8 %add
  store i8 1, ptr %addr, align 1
  %add.2 = add i8 %narrow, -7
  %addr.2 = getelementptr i8, ptr %p, i8 %add.2
  %addr.3 = getelementptr i8, ptr %addr.2, i64 6
  store ptr null, ptr %addr.3, align 1
  ret void
}
