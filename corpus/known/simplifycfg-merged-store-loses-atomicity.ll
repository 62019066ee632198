; RUN: opt -mtriple=x86_64-linux-gnu -passes=simplifycfg -S < %s
;
; What: two conditional unordered stores are merged into one that is not atomic
; Report: https://github.com/llvm/llvm-project/pull/200327
; Kind: access-trace
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Rule: atomic-changed
; Pass: simplifycfg

define void @f(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %mid
first:
  store atomic i64 3, ptr %p unordered, align 8
  br label %mid
mid:
  br i1 %d, label %second, label %end
second:
  store atomic i64 4, ptr %p unordered, align 8
  br label %end
end:
  ret void
}
