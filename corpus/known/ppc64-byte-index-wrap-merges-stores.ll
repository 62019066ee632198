; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: two stores whose i8 indices wrap apart are merged
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: narrow-index-wrap-ignored
; Pass: DAG store merging
; Needs-IR: (?s)add i8 .*(sext i8|getelementptr [^\n]*, i8 %)
; Architectures: any

; INPUT @f: %p=m0+7 %x=0x79 m0=00*258
define void @f(ptr %p, i64 %x) nounwind {
  %narrow = trunc i64 %x to i8
  %add = add i8 %narrow, 7
  %wide = sext i8 %add to i64
  %add.2 = add i64 %wide, 121
  %addr = getelementptr i8, ptr %p, i64 %add.2
  store i8 1, ptr %addr, align 1
  %add.3 = add i8 %narrow, 6
  %wide.2 = sext i8 %add.3 to i64
  %add.4 = add i64 %wide.2, 121
  %addr.2 = getelementptr i8, ptr %p, i64 %add.4
  store i8 2, ptr %addr.2, align 1
  ret void
}
