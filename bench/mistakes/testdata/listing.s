# A sample of each instruction that a mistake edits, from several targets, as llc prints it.
	ldr	s0, [x0, #8]
	ldrsh	x8, [x0, #2]
	ldursh	w9, [x1, #-3]
	strb	w8, [x0]
	stp	w8, w9, [x0, #16]
	stlxrh	w10, w9, [x0]
	cbnz	w10, .LBB0_1
	strh	r2, [r0, #6]
	ldrb	r3, [r0], #1
	vrev64.16	q8, q8
	lwu	a0, 4(a1)
	sthbrx 5, 0, 3
	lwr	$1, 3($4)
	mvc	8(16,%r2), 0(%r3)
	movb	%cl, -3(%eax)
	bswapq	%rax
	rolw	$8, %ax
	sb	a1, 3(a0)
