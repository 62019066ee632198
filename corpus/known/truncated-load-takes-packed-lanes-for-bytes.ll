; RUN: llc -mtriple=powerpc64-linux-musl -target-abi=elfv2 < %s
;
; What: a load of <6 x i12> that is then truncated reads its lanes one byte apart, although they are packed
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: odd-lanes odd-width load
; Architectures: any
; Needs-IR: = trunc .*<

; INPUT @f: %p=m0+0 m0=80..8b
define void @f(ptr %p) nounwind {
  %val = load <6 x i12>, ptr %p, align 2
  %narrow = trunc <6 x i12> %val to <6 x i8>
  store <6 x i8> %narrow, ptr %p, align 1
  ret void
}
