; RUN: llc -mtriple=aarch64-linux-gnu -O0 < %s
;
; What: at -O0, the flags stay live across a cmpxchg loop of any width, which changes them
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: aarch64-i128-cmpxchg-clobbers-flags
; Needs-IR: cmpxchg
; Needs-IR: icmp

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x8 m0=00*16 m1=34282d271d1a160e0b0500e4e8eff1fbfec6c3c9d7d0dca8ada3a6beb2b58f85809c999371767a6267696c505c5b454f4a3a3f352b2c201c1917120a0601e3e9ecf0f5ffc5c2ced6d3ddd8aca0a7b9b3b68e8b819f989470757b7e666a6d575d5844414b393e322a2f21241814130d0702e2e7edf3f4f8c4c1cfcad2ded9aba1
define i64 @f(ptr %p, ptr %q, i64 %x) nounwind {
  %cmp = icmp ult i64 %x, 1
  %wide = sext i64 %x to i96
  store i96 %wide, ptr %p, align 16
  %q124 = getelementptr i8, ptr %q, i64 124
  %pair = cmpxchg ptr %q124, i8 -34, i8 0 monotonic monotonic, align 1
  %wide.2 = zext i1 %cmp to i64
  %add = add i64 %wide.2, 1
  ret i64 %add
}
