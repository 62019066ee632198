; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: atomic accesses of short floating-point vectors can be neither split nor widened
; Kind: crash
; Bad: 22.1.8
; Good: 23.1.4 24.0.0
; Form-of: atomic-vector-access-crashes
; Message: Do not know how to split
; Message: Do not know how to widen
; Needs-IR: atomic (volatile )?<

define void @load_half(ptr %p) nounwind {
  %val = load atomic <2 x half>, ptr %p monotonic, align 4
  ret void
}

define void @load_bfloat(ptr %p) nounwind {
  %val = load atomic <4 x bfloat>, ptr %p monotonic, align 8
  ret void
}

define void @store_bfloat(ptr %p) nounwind {
  store atomic <4 x bfloat> zeroinitializer, ptr %p unordered, align 8
  ret void
}

define void @store_float(ptr %p) nounwind {
  store atomic <2 x float> zeroinitializer, ptr %p monotonic, align 16
  ret void
}
