@other = dso_local alias i32, ptr @cell
@cell = dso_local global i64 -5, align 8
@table = private unnamed_addr constant { [3 x i8], ptr, <{ i1, half }> } { [3 x i8] c"a\22\00", ptr getelementptr inbounds ([4 x i16], ptr @"far away", i64 0, i64 2), <{ i1, half }> <{ i1 true, half 0xH3C00 }> }
@"far away" = external global [4 x i16]

; INPUT @scalars: %p=m0+16 %"x y"=0xfedcba9876543210ff %c=0x1 m0=80..9f,00*16,c0ffee
define signext i8 @scalars(ptr noalias noundef align 8 dereferenceable(16) %p, i128 %"x y", i1 zeroext %c) nounwind uwtable(sync) "frame-pointer"="non-leaf-no-reserve" {
  %a = load volatile i32, ptr %p, align 8, !range !0, !noundef !1, !tbaa !2
  %b = add nuw nsw i32 %a, -1
  %d = or disjoint i32 %b, 1
  %e = zext nneg i32 %d to i128
  %g = xor i128 %e, -170141183460469231731687303715884105728
  %h = icmp samesign ult i128 %g, %"x y"
  %i = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 8)
  %j = call i32 @llvm.ctlz.i32(i32 %i, i1 false)
  %k = trunc nuw i32 %j to i8
  %l = select i1 %h, i8 %k, i8 undef
  %q = getelementptr nusw nuw { i8, [2 x float] }, ptr %p, i64 0, i32 1, i64 1
  store float 0x7FF4000000000000, ptr %q, align 4, !nontemporal !3
  store i32 %a, ptr @other, align 4, !alias.scope !4
  %m = load double, ptr @cell, !invariant.load !1
  %n = fmul double %m, -2.5
  %o = fptrunc double %n to float
  %r = call float @llvm.maxnum.f32(float %o, float 0x3FB99999A0000000)
  %s = load ptr, ptr @table, align 1, !nonnull !1, !align !5
  store float %r, ptr %s
  ret i8 %l
}

define void @atomics(ptr %p, i32 %x) {
  %a = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %a, ptr %p release, align 4
  %b = atomicrmw volatile nand ptr %p, i32 %x acq_rel, align 4
  %c = cmpxchg weak ptr %p, i32 %b, i32 0 monotonic seq_cst, align 8
  %d = extractvalue { i32, i1 } %c, 1
  fence seq_cst
  call void @llvm.assume(i1 %d)
  ret void
}

define <4 x i32> @masked(ptr %p, <4 x i1> %k) {
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %k, <4 x i32> splat (i32 7))
  %ps = getelementptr i32, ptr %p, <4 x i32> %a
  %b = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 2 %ps, <4 x i1> %k, <4 x i32> poison)
  %c = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 7, i32 undef, i32 1>
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %c, <4 x ptr> align 4 %ps, <4 x i1> %k)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %c, ptr %p, <4 x i1> %k)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr align 16 @cell, <4 x i1> %k)
  ret <4 x i32> %c
}

define <vscale x 2 x i64> @scalable() vscale_range(1,16) {
  %a = call <vscale x 2 x i64> @llvm.stepvector.nxv2i64()
  %b = add <vscale x 2 x i64> %a, splat (i64 3)
  ret <vscale x 2 x i64> %b
}

define void @predicated(ptr %p, <2 x i1> %k, i32 %n) {
  %a = call <2 x i16> @llvm.vp.load.v2i16.p0(ptr %p, <2 x i1> %k, i32 %n)
  call void @llvm.experimental.vp.strided.store.v2i16.p0.i64(<2 x i16> %a, ptr align 2 %p, i64 -4, <2 x i1> %k, i32 %n)
  ret void
}

define internal fastcc void @copy(ptr sret([2 x i64]) %to, ptr byval([2 x i64]) align 8 %from) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 16, i1 true)
  ret void
}

define i32 @flow(ptr %p, i32 range(i32 0, 9) %n) {
entry:
  %slot = alloca [2 x i64], align 16
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memset.p0.i32(ptr %slot, i8 0, i32 16, i1 false)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  call fastcc void @copy(ptr sret([2 x i64]) %p, ptr byval([2 x i64]) align 8 %slot)
  switch i32 %next, label %loop [
    i32 4, label %done
    i32 -1, label %never
  ]

never:
  unreachable

done:
  ret i32 %i
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.ctlz.i32(i32, i1)
declare float @llvm.maxnum.f32(float, float)
declare void @llvm.assume(i1)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, <4 x i1>, <4 x i32>)
declare void @llvm.masked.scatter.v4i32.v4p0(<4 x i32>, <4 x ptr>, <4 x i1>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
declare <vscale x 2 x i64> @llvm.stepvector.nxv2i64()
declare <2 x i16> @llvm.vp.load.v2i16.p0(ptr, <2 x i1>, i32)
declare void @llvm.experimental.vp.strided.store.v2i16.p0.i64(<2 x i16>, ptr, i64, <2 x i1>, i32)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

!0 = !{i32 0, i32 5, i32 9, i32 -2}
!1 = !{}
!2 = !{!6, !6, i64 0}
!3 = !{i32 1}
!4 = !{!7}
!5 = !{i64 4}
!6 = !{!"int", !8, i64 0}
!7 = distinct !{!7, !9}
!8 = !{!"root"}
!9 = distinct !{!9}
