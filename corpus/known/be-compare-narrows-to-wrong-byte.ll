; RUN: llc -mtriple=armebv7-linux-gnueabihf -O2 < %s
;
; What: SimplifySetCC narrows a load of a non-byte-sized int to the wrong byte on big-endian
; Report: https://github.com/llvm/llvm-project/pull/87646
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8
; Good: 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Architectures: big-endian
; Needs-IR: = icmp\b

; INPUT @f: %p=m0+64 %q=m0+64 %x=0x18 %y=0x1 m0=0001001000000000cfcdbabf0000f22b0000ffffd9b7000100000000dc860000b6ac0000000000030001ffff,00*8,ffffac45000100010001a9c4001000010000ffff0000000000010000f3a6,00*10,ffff000100000001,00*10,ffff0000ffff0000ffff000100020000ffffffffffffd2a300000006ad6d0000ffffffffae440000e0a40018000100000001d26cffff0000ffff0000000000070000000200000000ffff
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %w = trunc i64 %x to i33
  store i33 %w, ptr %q, align 8
  %v = load i33, ptr %p, align 8
  %m = and i33 %v, 255
  %c = icmp ne i33 %m, 0
  %r = zext i1 %c to i64
  ret i64 %r
}
