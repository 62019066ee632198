package driver

// system is how one instruction set calls Linux. The inline assembly takes the call's
// number and four arguments, and gives the result.
type system struct {
	Asm, Constraints                                   string
	Read, Write, Exit, Protect, SigAction, SigAltStack int
}

const (
	riscvCall = "={x10},{x17},{x10},{x11},{x12},{x13}"
	// The registers that hold the arguments are also clobbered, so they are filled from others.
	ppcAsm   = `mr 0,$1\0Amr 3,$2\0Amr 4,$3\0Amr 5,$4\0Amr 6,$5\0Asc\0Amr $0,3`
	ppcCall  = "=r,r,r,r,r,r,~{r0},~{r3},~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{r12},~{cr0},~{ctr},~{xer}"
	mipsCall = "={$2},{$2},{$4},{$5},{$6},{$7},~{$1},~{$3},~{$8},~{$9},~{$10},~{$11},~{$12},~{$13},~{$14},~{$15},~{$24},~{$25},~{hi},~{lo}"
)

// systems is indexed by target.Target.Arch.
var systems = map[string]system{
	"x86_64":  {"syscall", "={rax},{rax},{rdi},{rsi},{rdx},{r10},~{rcx},~{r11}", 0, 1, 60, 10, 13, 131},
	"i386":    {"int $$0x80", "={eax},{eax},{ebx},{ecx},{edx},{esi}", 3, 4, 1, 125, 174, 186},
	"aarch64": {"svc #0", "={x0},{x8},{x0},{x1},{x2},{x3}", 63, 64, 93, 226, 134, 132},
	// r7 may be the frame pointer, which a constraint cannot claim.
	"arm":         {`push {r7}\0Amovs r7, r4\0Asvc #0\0Apop {r7}`, "={r0},{r4},{r0},{r1},{r2},{r3},~{cc}", 3, 4, 1, 125, 174, 186},
	"riscv32":     {"ecall", riscvCall, 63, 64, 93, 226, 134, 132},
	"riscv64":     {"ecall", riscvCall, 63, 64, 93, 226, 134, 132},
	"ppc":         {ppcAsm, ppcCall, 3, 4, 1, 125, 173, 185},
	"ppc64":       {ppcAsm, ppcCall, 3, 4, 1, 125, 173, 185},
	"s390x":       {"svc 0", "={r2},{r1},{r2},{r3},{r4},{r5}", 3, 4, 1, 125, 174, 186},
	"mips":        {"syscall", mipsCall, 4003, 4004, 4001, 4125, 4194, 4206},
	"mips64":      {"syscall", mipsCall, 5000, 5001, 5058, 5010, 5013, 5129},
	"loongarch64": {"syscall 0", "={$r4},{$r11},{$r4},{$r5},{$r6},{$r7},~{$r12},~{$r13},~{$r14},~{$r15},~{$r16},~{$r17},~{$r18},~{$r19},~{$r20}", 63, 64, 93, 226, 134, 132},
}
