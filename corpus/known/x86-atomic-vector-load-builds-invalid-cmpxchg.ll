; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mattr=+cx16 < %s
;
; What: AtomicExpand makes a vector cmpxchg
; Report: https://github.com/llvm/llvm-project/pull/199310
; Kind: crash
; Bad: 22.1.0 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Message: cmpxchg operand must have integer or pointer type
; Shape: atomic load vector
; Varies: float half bfloat

; INPUT @f: %m=m0+64 %o=m1+64 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 48
  %v = load atomic <4 x i32>, ptr %p acquire, align 16
  store <4 x i32> %v, ptr %o, align 16
  ret void
}
