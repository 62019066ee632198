; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: a store through a GlobalAlias is assumed not to touch the global; the stale value is forwarded
; Report: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/X86/pr51878_computeAliasing.ll
; Kind: wrong-code
; Bad: 13.0.1
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: alias global
; Architectures: any

; INPUT @f: %p=m0+65 %q=m1+65 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1a..5a,80..bf m1=61..a1,c7..ff,00010203040506
define i64 @f(i8* %p, i8* %q, i64 %x, i64 %y) nounwind {
  %tp.1 = bitcast i64* @cell to i8*
  %tp.2 = bitcast i8* %tp.1 to i64*
  store i64 %x, i64* %tp.2, align 8
  %tp.3 = bitcast i64* @other to i8*
  %tp.4 = bitcast i8* %tp.3 to i64*
  store i64 %y, i64* %tp.4, align 8
  %tp.5 = bitcast i64* @cell to i8*
  %tp.6 = bitcast i8* %tp.5 to i64*
  %r = load i64, i64* %tp.6, align 8
  ret i64 %r
}
@cell = dso_local global i64 0
@other = dso_local alias i64, i64* @cell
