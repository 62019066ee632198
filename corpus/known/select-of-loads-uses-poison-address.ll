; RUN: llc -mtriple=x86_64-linux-gnu -O2 < %s
;
; What: select of two loads becomes one load whose address depends on a poison condition
; Report: https://github.com/llvm/llvm-project/issues/208611
; Kind: wrong-code
; Bad: 20.1.8 21.1.8 22.1.0
; Good: 19.1.7 22.1.8 23.1.4 24.0.0
; Origin: collected
; Architectures: any

; INPUT @f: %p=m0+64 %q=m1+65 %x=0xbd189dddb815b198 %y=0x671eac27d193a313 m0=93..ba,e0..ff,00..5f m1=fafbfcfdfeff0001,27..a6
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %ok = icmp ult i64 %x, 2
  %c = trunc nuw i64 %x to i1
  %a = getelementptr inbounds i8, ptr %p, i64 12
  %b = getelementptr inbounds i8, ptr %p, i64 16
  %v0 = load i32, ptr %a, align 4
  %v1 = load i32, ptr %b, align 4
  %s = select i1 %c, i32 %v1, i32 %v0
  %t = select i1 %ok, i32 %s, i32 5
  %r = zext i32 %t to i64
  ret i64 %r
}
