; RUN: llc -mtriple=mipsel-linux-gnu < %s
;
; What: a 64-bit shift whose amount is the low byte of a forwarded store is folded as if it were the whole word
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: DAG store merging
; Pass: instruction selection
; Shape: load three-stores
; Architectures: mips
; Needs-IR: = (shl|lshr|ashr) .*i(64|128)\b
; C: union U { short h[4]; unsigned long long v; }; unsigned long long f(union U *p) { p->h[0] = 54; p->h[1] = 2; unsigned long long v = p->v; p->v = 1ULL << (unsigned char)v; return v; }
; C-flags: --target=mipsel-linux-gnu -fno-pic

; INPUT @f: %p=m0+0 m0=00*8
define i64 @f(ptr %p) nounwind {
  %p2 = getelementptr i8, ptr %p, i32 2
  store i16 54, ptr %p, align 2
  store i16 2, ptr %p2, align 2
  %val = load i64, ptr %p, align 8
  %narrow = trunc i64 %val to i8
  %wide = zext i8 %narrow to i64
  %shl = shl i64 1, %wide
  store i64 %shl, ptr %p, align 8
  ret i64 %val
}
