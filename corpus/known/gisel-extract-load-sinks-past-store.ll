; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: extractelement(load) becomes a scalar load placed after a clobbering store
; Report: https://github.com/llvm/llvm-project/issues/78477
; Kind: wrong-code
; Bad: 18.1.4 18.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: extractelement load vector
; Varies: variable-lane

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %v = load <4 x i16>, ptr %p, align 8
  store i64 %x, ptr %p, align 8
  %e = extractelement <4 x i16> %v, i32 2
  %r = zext i16 %e to i64
  ret i64 %r
}
