; RUN: opt -mtriple=x86_64-linux-gnu -passes=loop-vectorize -force-vector-width=4 -S < %s
;
; What: a masked index is taken for a constant stride without a check that it does not wrap
; Report: https://github.com/llvm/llvm-project/issues/156849
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Good: 13.0.1 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: loop-vectorize
; Shape: branch variable-index
; Needs-IR: \band\b

define void @f(ptr noalias %p, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  %n = add nuw nsw i64 %i, 1
  %k = mul nuw nsw i64 %i, 3
  %j = and i64 %k, 31
  %a = getelementptr inbounds i32, ptr %p, i64 %j
  %v = load i32, ptr %a, align 4
  %o = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %o, align 4
  %end = icmp eq i64 %n, 32
  br i1 %end, label %exit, label %loop
exit:
  ret void
}
