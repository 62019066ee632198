; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: MatchLoadCombine takes the chain of a vector load that stays alive, which then sinks past a store
; Report: https://github.com/llvm/llvm-project/issues/80911
; Kind: wrong-code
; Bad: 16.0.6 17.0.6
; Good: 13.0.1 14.0.6 15.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Origin: collected
; Architectures: any
; Shape: vector extractelement
; Varies: negative-offset variable-index volatile bitcast memset
; Needs-IR: \b(or|xor|add)\b

define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %v = load <4 x i8>, ptr %p, align 16
  store i32 305419896, ptr %q, align 4
  %d = getelementptr i8, ptr %p, i64 32
  store <4 x i8> %v, ptr %d, align 16
  %e0 = extractelement <4 x i8> %v, i32 0
  %e1 = extractelement <4 x i8> %v, i32 1
  %z0 = zext i8 %e0 to i32
  %z1 = zext i8 %e1 to i32
  %s1 = shl i32 %z1, 8
  %o = or i32 %s1, %z0
  %r = zext i32 %o to i64
  ret i64 %r
}
