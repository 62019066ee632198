package combine_test

import "testing"

func TestMergeTruncStores(t *testing.T) {
	const bytes = "%a = trunc i64 %x to i8; %s = lshr i64 %x, 8; %b = trunc i64 %s to i8;"
	const halves = "%a = trunc i64 %x to i16; %s = ashr i64 %x, 16; %b = trunc i64 %s to i16;"
	const quarters = halves + "%t = lshr i64 %x, 32; %c = trunc i64 %t to i16; %u = lshr i64 %x, 48; %d = trunc i64 %u to i16;"
	testDAGPass(t, "merge-trunc-stores", []dagCase{
		{"native", "x86_64", bytes + "store i8 %a, [p+0]; store i8 %b, [p+1]", "store i16 p"},
		{"byte swap", "s390x", bytes + "store i8 %a, [p+0]; store i8 %b, [p+1]", "store i16 p"},
		{"rotation", "x86_64", halves + "store i16 %a, [p+2]; store i16 %b, [p+0]", "store i32 p"},
		{"four pieces", "s390x", quarters + "store i16 %a, [p+6]; store i16 %c, [p+2]; store i16 %b, [p+4]; store i16 %d, [p+0]", "store i64 p"},
		{"four opposite pieces only in pairs", "x86_64", quarters + "store i16 %a, [p+6]; store i16 %b, [p+4]; store i16 %c, [p+2]; store i16 %d, [p+0]", "store i32 p; store i32 p+4"},

		{"shifted-in bits", "x86_64", "%a = trunc i64 %x to i8; %n = trunc i64 %x to i14; %s = lshr i14 %n, 8; %b = trunc i14 %s to i8; store i8 %a, [p+0]; store i8 %b, [p+1]", refused},
		{"one piece twice", "x86_64", bytes + "store i8 %a, [p+0]; store i8 %a, [p+1]", refused},
		{"gap", "x86_64", bytes + "store i8 %a, [p+0]; store i8 %b, [p+2]", refused},
		{"volatile", "x86_64", bytes + "store volatile i8 %a, [p+0]; store i8 %b, [p+1]", refused},
		{"load between", "x86_64", bytes + "store i8 %a, [p+0]; %v = load i8, [q+1]; store i8 %b, [p+1]; store i8 %v, [out+0]", refused},
		{"misaligned", "riscv64", bytes + "store i8 %a, [p+0]; store i8 %b, [p+1]", refused},
	})
}

func TestCombineLoads(t *testing.T) {
	const loads = "%a = load i8, [p+0]; %b = load i8, [p+1];"
	word := func(extend string) string {
		return "%l = zext i8 %a to i32; %h = " + extend + " i8 %b to i32; %s = shl i32 %h, 8; %v = or i32 %l, %s; store i32 %v, [out+0];"
	}
	testDAGPass(t, "combine-loads", []dagCase{
		{"native", "x86_64", loads + word("zext"), "load i16 p"},
		{"swapped", "mips", loads + word("zext"), "load i16 p"},
		{"overwritten afterwards", "x86_64", loads + word("zext") + "store i8 0, [p+1]", "load i16 p; store i8 p+1 = 0x0"},
		{"lanes", "s390x", "%w = load <2 x i8>, [p+0]; %a = extractelement <2 x i8> %w, i32 1; %b = extractelement <2 x i8> %w, i32 0;" + word("zext"), "load i16 p"},
		{"sign bytes shifted out", "x86_64", "%a = load i16, [p+0]; %b = load i16, [p+2]; %l = zext i16 %a to i32; %h = sext i16 %b to i32; %s = shl i32 %h, 16; %v = or i32 %s, %l; store i32 %v, [out+0]", "load i32 p"},

		{"sign bytes", "x86_64", loads + word("sext"), refused},
		{"gap", "x86_64", "%a = load i8, [p+0]; %b = load i8, [p+2];" + word("zext"), refused},
		{"store between", "x86_64", "%a = load i8, [p+0]; store i8 0, [q+1]; %b = load i8, [p+1];" + word("zext"), refused},
		{"volatile", "x86_64", "%a = load volatile i8, [p+0]; %b = load i8, [p+1];" + word("zext"), refused},
		{"no byte swap", "riscv64", "%a = load i8, [p+1]; %b = load i8, [p+0], align 2;" + word("zext"), refused},
	})
}

func TestForwardStores(t *testing.T) {
	const store, signed = "store i32 -2023406815, [p+0];", "%e = sext i8 %v to i64; store i64 %e, [out+0]"
	const left = "store i32 p = 0x87654321"
	testDAGPass(t, "forward-stores", []dagCase{
		{"whole", "x86_64", store + "%v = load float, [p+0]; store float %v, [out+0]", left},
		{"part, little endian", "x86_64", store + "%v = load i8, [p+3];" + signed, left},
		{"part, big endian", "s390x", store + "%v = load i8, [p+0];" + signed, left},
		{"lane", "aarch64_be", "store <2 x i16> <i16 258, i16 poison>, [p+0]; %v = load i8, [p+1];" + signed, "store <2 x i16> p"},
		{"odd type", "x86_64", "store i20 5, [p+0]; %v = load i20, [p+0]; %e = zext i20 %v to i32; store i32 %e, [out+0]", "store i20 p = 0x5"},

		{"partly covered", "x86_64", store + "%v = load i16, [p+3], align 1; store i16 %v, [out+0]", refused},
		{"volatile load", "x86_64", store + "%v = load volatile i8, [p+0];" + signed, refused},
		{"volatile store", "x86_64", "store volatile i8 1, [p+0]; %v = load i8, [p+0];" + signed, refused},
		{"possible alias between", "x86_64", store + "store i8 0, [q+0]; %v = load i8, [p+0];" + signed, refused},
	})
}

func TestDeadLoads(t *testing.T) {
	testDAGPass(t, "dead-loads", []dagCase{
		{"unused", "x86_64", "%v = load i32, [p+0]", "none"},
		{"volatile", "x86_64", "%v = load volatile i32, [p+0]", refused},
		{"atomic", "x86_64", "%v = load atomic i32, [p+0] unordered, align 4", refused},
	})
}

func TestDeadStores(t *testing.T) {
	const slot, end = "%s = alloca i64; %t = alloca i64;", "call void @llvm.lifetime.end.p0(ptr %s);"
	testDAGPass(t, "dead-stores", []dagCase{
		{"undef", "x86_64", "store i32 undef, [p+0]", "none"},
		{"write-back", "x86_64", "%v = load i32, [p+0]; store i8 1, [p+4]; store i32 %v, [p+0]", "store i8 p+4 = 0x1"},
		{"repeat", "x86_64", "store i64 %x, [p+0]; store i64 %x, [p+0]", "store i64 p"},
		{"overwritten", "x86_64", "store i8 1, [p+3]; store i32 2, [p+0]", "store i32 p = 0x2"},
		{"end of lifetime", "x86_64", slot + "store i32 1, [s+4]; store i8 1, [p+0];" + end, "store i8 p = 0x1"},

		{"volatile undef", "x86_64", "store volatile i32 undef, [p+0]", refused},
		{"write-back across an alias", "x86_64", "%v = load i32, [p+0]; store i8 1, [q+0]; store i32 %v, [p+0]", refused},
		{"volatile repeat", "x86_64", "store i64 %x, [p+0]; store volatile i64 %x, [p+0]", refused},
		{"mere overlap", "x86_64", "store i16 1, [p+3], align 1; store i32 2, [p+0]", refused},
		{"read first", "x86_64", "store i8 1, [p+0]; %v = load i8, [q+0]; store i32 2, [p+0]; store i8 %v, [out+0]", refused},
		{"another object's lifetime", "x86_64", slot + "store i32 1, [t+0];" + end + "%v = load volatile i32, [t+0]; store i32 %v, [out+0]", refused},
	})
}

func TestNarrowStores(t *testing.T) {
	const load, store = "%v = load i32, [p+0];", "store i32 %w, [p+0]"
	const field = "%k = and i32 %v, -65281; %b = trunc i64 %x to i8; %z = zext i8 %b to i32;"
	testDAGPass(t, "narrow-stores", []dagCase{
		{"or, little endian", "x86_64", load + "%w = or i32 %v, 256;" + store, "load i8 p+1; store i8 p+1"},
		{"and, big endian", "s390x", load + "%w = and i32 %v, -257;" + store, "load i8 p+2; store i8 p+2"},
		{"window stays inside", "x86_64", "%v = load i64, [p+0]; %w = xor i64 %v, -1099511627776; store i64 %w, [p+0]", "load i32 p+4; store i32 p+4"},
		{"field", "mips", load + field + "%f = shl i32 %z, 8; %w = or i32 %k, %f;" + store, "store i8 p+2"},

		{"field that leaks", "mips", load + field + "%f = shl i32 %z, 9; %w = or i32 %k, %f;" + store, refused},
		{"volatile load", "x86_64", "%v = load volatile i32, [p+0]; %w = or i32 %v, 256;" + store, refused},
		{"all bytes", "x86_64", load + "%w = xor i32 %v, 16777217;" + store, refused},
		{"another place", "x86_64", load + "%w = or i32 %v, 256; store i32 %w, [p+4]", refused},
		{"possible alias between", "x86_64", load + "store i8 0, [q+0]; %w = or i32 %v, 256;" + store, refused},
		{"not profitable", "aarch64", load + "%w = or i32 %v, 256;" + store, refused},
	})
}

func TestConstantMasks(t *testing.T) {
	const all, none, some = "<2 x i1> splat (i1 true)", "<2 x i1> zeroinitializer", "<2 x i1> <i1 true, i1 false>"
	const store = "call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 1, i32 2>, [p+0], "
	const load, use = "%v = call <2 x i32> @llvm.vp.load.v2i32.p0([p+0], ", "); store <2 x i32> %v, [out+0]"
	testDAGPass(t, "constant-masks", []dagCase{
		{"all lanes", "x86_64", store + all + ")", "store <2 x i32> p"},
		{"no lane", "x86_64", store + none + ")", "none"},
		{"pass-through", "x86_64", "%v = call <2 x i32> @llvm.masked.load.v2i32.p0([p+0], " + none + ", <2 x i32> <i32 1, i32 2>" + use, "none"},
		{"full length", "x86_64", load + all + ", i32 2" + use, "load <2 x i32> p"},
		{"zero length", "x86_64", load + all + ", i32 0" + use, "none"},

		{"some lanes", "x86_64", store + some + ")", refused},
		{"short length", "x86_64", load + all + ", i32 1" + use, refused},
		{"strided", "x86_64", "%v = call <2 x i32> @llvm.experimental.vp.strided.load.v2i32.p0.i64([p+0], i64 8, " + all + ", i32 2" + use, refused},
	})
}

func TestFoldExtensions(t *testing.T) {
	const both = "%z = zext i8 %v to i32; %s = sext i8 %v to i32; store i32 %z, [out+0]; store i32 %s, [out+8]"
	testDAGPass(t, "fold-extensions", []dagCase{
		{"both extensions", "x86_64", "%v = load i8, [p+0];" + both, "load i8 p; load i8 p"},
		{"truncation", "x86_64", "%v = trunc i64 %x to i16; store i16 %v, [p+0]", "store i16 p"},
		{"volatile", "x86_64", "%v = load volatile i8, [p+0];" + both, refused},
		{"also used narrow", "x86_64", "%v = load i8, [p+0]; store i8 %v, [out+16];" + both, refused},
	})
}

func TestFoldConstants(t *testing.T) {
	testDAGPass(t, "fold-constants", []dagCase{
		{"signed", "x86_64", "%a = ashr i8 -128, 3; %b = sext i8 %a to i16; %c = xor i16 %b, 1; store i16 %c, [p+0]", "store i16 p = 0xfff1"},
		{"wrapping", "x86_64", "%a = mul i8 100, 3; %b = add i8 %a, 255; %c = shl i8 %b, 4; %d = lshr i8 %c, 1; store i8 %d, [p+0]", "store i8 p = 0x58"},
		{"shift out of range", "x86_64", "%a = shl i8 1, 8; store i8 %a, [p+0]", refused},
	})
}
