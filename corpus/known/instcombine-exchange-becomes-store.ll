; RUN: opt -mtriple=x86_64-linux-gnu -passes=instcombine -S < %s
;
; What: an atomicrmw xchg whose result is unused becomes an atomic store, through which fences do not synchronize
; Report: https://github.com/llvm/llvm-project/issues/60418
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6
; Good: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Rule: atomic-changed
; Pass: instcombine
; Shape: atomicrmw xchg
; Varies: release
; Message: update of

define void @f(ptr %p, i32 %x) nounwind {
  %old = atomicrmw xchg ptr %p, i32 %x monotonic, align 4
  ret void
}
