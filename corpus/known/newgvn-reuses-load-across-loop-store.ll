; RUN: opt -mtriple=x86_64-linux-gnu -passes=newgvn -S < %s
;
; What: NewGVN tests the value loaded in the previous turn, although the loop has stored to it since
; Report: https://github.com/llvm/llvm-project/issues/53277
; Kind: wrong-code
; Bad: 13.0.1
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: newgvn

define i32 @f(ptr %p, ptr %q) {
entry:
  br label %head
head:
  %first = phi i1 [ true, %entry ], [ false, %body ]
  %turns = phi i32 [ 0, %entry ], [ %next, %body ]
  %v = load i8, ptr %p, align 1
  %ne = icmp ne i8 %v, 7
  %go = or i1 %first, %ne
  br i1 %go, label %body, label %exit
body:
  %w = load i8, ptr %q, align 1
  store i8 %w, ptr %p, align 1
  %next = add i32 %turns, 1
  br label %head
exit:
  ret i32 %turns
}
