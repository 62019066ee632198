; RUN: llc -mtriple=powerpc64-linux-musl -mcpu=pwr8 -target-abi=elfv2 < %s
;
; What: lane 0 of a <2 x i48> is loaded as 8 bytes, of which the low 6 are used
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1

; INPUT @f: %p=m0+3 %q=m1+0 m0=80..8f m1=00*8
define void @f(ptr %p, ptr %q) nounwind {
  %val = load <2 x i48>, ptr %p, align 1
  %add = add <2 x i48> %val, splat (i48 1)
  %lane = extractelement <2 x i48> %add, i32 0
  store i48 %lane, ptr %q, align 8
  ret void
}
