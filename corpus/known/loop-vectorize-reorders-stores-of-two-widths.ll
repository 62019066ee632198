; RUN: opt -mtriple=x86_64-linux-gnu -force-vector-width=2 -passes=loop-vectorize -S < %s
;
; What: two stores through one pointer are taken for independent across iterations, although the wider one overlaps what the iteration before stored
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Rule: wrong-memory
; Pass: loop-vectorize
; Shape: branch variable-index
; Varies: poison-flag
; Needs-IR: (?s)store i64 .*store i(8|16|32) |store i32 .*store i(8|16|64) |store i16 .*store i(8|32|64) |store i8 .*store i(16|32|64)

; INPUT @f: %p=m0+0 m0=00*12
define void @f(ptr %p) nounwind {
entry:
  br label %loop

loop:
  %i = phi i64 [ 7, %entry ], [ %next, %loop ]
  %addr = getelementptr i8, ptr %p, i64 %i
  store i32 1, ptr %addr, align 1
  store i8 2, ptr %addr, align 1
  %next = add i64 %i, -1
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
