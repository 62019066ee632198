; RUN: opt -mtriple=x86_64-linux-gnu -passes=dse -S < %s
;
; What: DSE folds a volatile byte store into an earlier plain store and deletes it
; Report: https://github.com/llvm/llvm-project/pull/199728
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Rule: volatile-changed
; Pass: dse

define void @f(ptr %p) {
  store i64 1, ptr %p, align 8
  %b = getelementptr i8, ptr %p, i64 3
  store volatile i8 9, ptr %b, align 1
  ret void
}
