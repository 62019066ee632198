; RUN: llc -mtriple=aarch64-linux-gnu -O3 < %s
;
; What: the loads that copy a byval parameter for a further call are scheduled above a store to it
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: postmisched

; INPUT @f: %p=m0+0 m0=00*92
define void @f(ptr %p) nounwind {
  call void @callee(ptr %p, ptr byval([1 x i8]) align 1 %p, ptr byval([45 x i16]) align 2 %p)
  ret void
}

define void @callee(ptr %p, ptr byval([1 x i8]) align 1 %q, ptr byval([45 x i16]) align 2 %r) nounwind {
  %r16 = getelementptr i8, ptr %r, i64 16
  store i8 1, ptr %r16, align 1
  call void @callee.2(ptr %p, ptr byval([45 x i16]) align 2 %r)
  ret void
}

define void @callee.2(ptr %p, ptr byval([45 x i16]) align 2 %q) nounwind {
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %p, ptr align 2 %q, i64 90, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
