; RUN: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=slp-vectorizer -S < %s
;
; What: scattered invariant loads become one wide load that is still marked invariant, although it covers bytes that are written
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Rule: false-promise
; Pass: slp-vectorizer
; Message: a write to invariant memory
; Shape: invariant
; Varies: float poison-flag

; INPUT @f: %p=m0+0 %q=m1+0 m0=80..8f m1=00000000
define void @f(ptr dereferenceable(16) %p, ptr noalias %q) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %p1, align 1
  %p11 = getelementptr i8, ptr %p, i64 11
  %a = load i8, ptr %p11, align 1, !invariant.load !0
  %p14 = getelementptr i8, ptr %p, i64 14
  %b = load i8, ptr %p14, align 1, !invariant.load !0
  %c = load i8, ptr %p, align 1, !invariant.load !0
  %p7 = getelementptr i8, ptr %p, i64 7
  %d = load i8, ptr %p7, align 1, !invariant.load !0
  store i8 %a, ptr %q, align 1
  %q1 = getelementptr i8, ptr %q, i64 1
  store i8 %b, ptr %q1, align 1
  %q2 = getelementptr i8, ptr %q, i64 2
  store i8 %c, ptr %q2, align 1
  %q3 = getelementptr i8, ptr %q, i64 3
  store i8 %d, ptr %q3, align 1
  ret void
}

!0 = !{}
