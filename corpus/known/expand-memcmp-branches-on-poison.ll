; RUN: opt -mtriple=x86_64-linux-gnu -passes=expand-memcmp -S < %s
;
; What: the expansion of a memcmp branches on the bytes, which may be poison
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 18.1.8
; Pass: expand-memcmp
; Note: the language reference is silent; Alive2 lets memcmp return poison, which MergeICmps needs (https://github.com/AliveToolkit/alive2/pull/382)

; INPUT @f: %p=m0+0 %q=m1+0 %x=0xeb28 m0=00*16 m1=00*16
define i32 @f(ptr captures(none) initializes((0, 1)) %p, ptr readonly captures(none) %q, i64 %x) mustprogress nofree norecurse nosync nounwind willreturn "target-cpu"="haswell" memory(argmem: readwrite) {
  %narrow = trunc nsw i64 %x to i8
  store i8 %narrow, ptr %p, align 1
  %call = call i32 @memcmp(ptr noundef nonnull dereferenceable(16) %p, ptr noundef nonnull dereferenceable(16) %q, i64 16)
  ret i32 %call
}

declare i32 @memcmp(ptr captures(none), ptr captures(none), i64) mustprogress nocallback nofree nosync nounwind willreturn "target-cpu"="haswell" memory(argmem: read)
