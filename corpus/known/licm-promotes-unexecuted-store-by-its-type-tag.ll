; RUN: opt -mtriple=x86_64-linux-gnu -passes=licm -S < %s
;
; What: LICM trusts the type tag of a store that never runs, and writes the old value back after the loop
; Report: https://github.com/llvm/llvm-project/pull/218031
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 15.0.6 24.0.0
; Origin: collected
; Pass: licm
; Shape: alloca branch
; Needs-IR: !tbaa

define i32 @f(i1 %c, i64 %off) {
entry:
  %slot = alloca [4 x i32], align 4
  store i32 1, ptr %slot, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %latch ]
  br i1 %c, label %put, label %latch
put:
  store i32 7, ptr %slot, align 4, !tbaa !0
  br label %latch
latch:
  %k = add i64 %i, %off
  %other = getelementptr i32, ptr %slot, i64 %k
  store float 2.0, ptr %other, align 4, !tbaa !3
  %n = add i64 %i, 1
  %go = icmp ult i64 %n, 2
  br i1 %go, label %loop, label %exit
exit:
  %r = load i32, ptr %slot, align 4
  ret i32 %r
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !2, i64 0}
