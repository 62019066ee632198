; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: caller and callee disagree by 16 bytes on the stack area of i256 arguments in a guaranteed tail call
; Report: https://github.com/llvm/llvm-project/issues/105223
; Kind: wrong-code
; Bad: 18.1.8 19.1.7
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 20.1.8 21.1.8
; Origin: collected
; Shape: call
; Needs-IR: call (swift)?tailcc .*\bi(72|96|120|128|192|256)\b

define tailcc i64 @g(i64 %a, i64 %b, i64 %c, i64 %d, i256 %u, i256 %v, i64 %e) noinline nounwind {
  %r = add i64 %a, %e
  ret i64 %r
}

define tailcc i64 @h(i64 %x) noinline nounwind {
  %r = musttail call tailcc i64 @g(i64 %x, i64 1, i64 2, i64 3, i256 4, i256 5, i64 %x)
  ret i64 %r
}

define i64 @f(i64 %x) nounwind {
  %r = call tailcc i64 @h(i64 %x)
  ret i64 %r
}
