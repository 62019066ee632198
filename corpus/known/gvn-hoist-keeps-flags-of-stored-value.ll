; RUN: opt -mtriple=aarch64-linux-gnu -passes=gvn-hoist -S < %s
;
; What: two stores of equal values become one, which takes the value that has nuw
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Pass: gvn-hoist

; INPUT @f: %p=m0+0 %x=0xcf51 m0=00000000
define void @f(ptr %p, i64 %x) nounwind {
entry:
  %narrow = trunc nuw i64 %x to i8
  %narrow.2 = trunc i64 %x to i8
  br i1 false, label %block, label %block.2

block:
  store i8 %narrow, ptr %p, align 1
  ret void

block.2:
  store i8 %narrow.2, ptr %p, align 1
  ret void
}
