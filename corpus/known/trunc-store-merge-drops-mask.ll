; RUN: llc -mtriple=aarch64-linux-gnu -O2 < %s
;
; What: mergeTruncStores stores the bits that an odd-width truncation had removed
; Report: https://github.com/llvm/llvm-project/issues/90936
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8
; Good: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Varies: load three-stores
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %w = trunc i64 %x to i32
  %lo = trunc i32 %w to i16
  %n = trunc i32 %w to i27
  %s = lshr i27 %n, 16
  %hi = trunc i27 %s to i16
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %p, i64 6
  store i16 %lo, ptr %a, align 2
  store i16 %hi, ptr %b, align 2
  ret i64 0
}
