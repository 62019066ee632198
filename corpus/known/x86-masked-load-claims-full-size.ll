; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mcpu=btver2 < %s
;
; What: the memory operand claims all 16 bytes of a 12-byte object
; Report: https://github.com/llvm/llvm-project/pull/192706
; Kind: memory-operand
; Bad: 13.0.1
; Good: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Rule: false-size
; Shape: masked.load vector

define void @f(i8* %m, i8* %o, i32 %a, i32 %b, i32 %c) nounwind {
  %buf = alloca [3 x i32], align 4
  %e1 = getelementptr [3 x i32], [3 x i32]* %buf, i64 0, i64 1
  %bp = bitcast [3 x i32]* %buf to <4 x i32>*
  %sp = bitcast i8* %m to <4 x i32>*
  %op = bitcast i8* %o to <4 x i32>*
  %sel = load <4 x i32>, <4 x i32>* %sp, align 4
  %k = icmp ne <4 x i32> %sel, zeroinitializer
  %x = udiv i32 %a, %b
  %y = mul i32 %x, %x
  store i32 %y, i32* %e1, align 4
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>* %bp, i32 4, <4 x i1> %k, <4 x i32> zeroinitializer)
  %w = mul <4 x i32> %v, %v
  store <4 x i32> %w, <4 x i32>* %op, align 4
  ret void
}

declare <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>*, i32, <4 x i1>, <4 x i32>)
