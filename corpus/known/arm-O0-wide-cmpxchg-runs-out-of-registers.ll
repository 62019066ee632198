; RUN: llc -mtriple=armv8a-linux-gnueabihf -O0 < %s
;
; What: at -O0, two 64-bit cmpxchg beside a dynamic alloca leave the allocator no register pair
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 24.0.0
; Good: 20.1.8 21.1.8 22.1.8 23.1.4
; Message: ran out of registers

; INPUT @f: %p=m0+0 m0=80..87
define void @f(ptr %p) nounwind {
  %old = atomicrmw xchg ptr %p, i8 16 monotonic, align 1
  %slot = alloca i8, i8 16, align 16
  store i8 13, ptr %slot, align 1
  %pair = cmpxchg ptr %p, i64 0, i64 16 monotonic monotonic, align 8
  %pair.2 = cmpxchg ptr %p, i64 1, i64 16 monotonic monotonic, align 8
  ret void
}
