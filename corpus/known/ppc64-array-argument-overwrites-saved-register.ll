; RUN: llc -mtriple=powerpc64-linux-musl -target-abi=elfv2 < %s
;
; What: the frame is sized for a packed array argument, whose members are stored 8 bytes apart, over a saved register
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc64-arguments-stored-outside-frame

; INPUT @f: %p=m0+0 %x=0x0 m0=00000000
define i64 @f(ptr %p, i64 %x) nounwind {
  call void @callee(ptr %p, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, i64 1, [3 x i32] zeroinitializer)
  ret i64 %x
}

define void @callee(ptr %p, i64 %x, i64 %y, i64 %z, i64 %z.2, i64 %z.3, i64 %z.4, i64 %z.5, i64 %z.6, i64 %z.7, i64 %z.8, i64 %z.9, i64 %z.10, i64 %z.11, i64 %z.12, i64 %z.13, [3 x i32] %z.14) nounwind {
  ret void
}
