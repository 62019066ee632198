; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: SelectionDAG deletes a volatile store of undef
; Report: https://github.com/llvm/llvm-project/pull/99918
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7
; Good: 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Rule: volatile-changed
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  store volatile i16 undef, ptr %p, align 2
  ret i64 0
}

; INPUT @slot:
define void @slot() nounwind {
  %slot = alloca i16, align 2
  store volatile i16 undef, ptr %slot, align 2
  ret void
}
