package driver

import "fmt"

// system is how one instruction set calls Linux. The inline assembly takes four arguments and gives the result.
//
// The call's number is a constant of the assembly, and is set last. Wrong code may jump to any place
// in the driver, and a stub that took the number in a register would let it fork, or write files.
type system struct {
	asm, constraints                                   string
	Read, Write, Exit, Protect, SigAction, SigAltStack int
}

// Callee returns the inline assembly for the call of that number.
func (s system) Callee(number int) string {
	return fmt.Sprintf(`asm sideeffect "%s", "%s,~{memory}"`, fmt.Sprintf(s.asm, number), s.constraints)
}

const (
	riscvAsm  = `li a7, %d\0Aecall`
	riscvCall = "={x10},{x10},{x11},{x12},{x13},~{x17}"
	// The registers that hold the arguments are also clobbered, so they are filled from others.
	ppcAsm    = `mr 3,$1\0Amr 4,$2\0Amr 5,$3\0Amr 6,$4\0Ali 0,%d\0Asc\0Amr $0,3`
	ppcCall   = "=r,r,r,r,r,~{r0},~{r3},~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{r12},~{cr0},~{ctr},~{xer}"
	mipsAsm   = `li $$2, %d\0Asyscall`
	mipsCall  = "={$2},{$4},{$5},{$6},{$7},~{$1},~{$3},~{$8},~{$9},~{$10},~{$11},~{$12},~{$13},~{$14},~{$15},~{$24},~{$25},~{hi},~{lo}"
	loongAsm  = `ori $$a7, $$zero, %d\0Asyscall 0`
	loongCall = "={$r4},{$r4},{$r5},{$r6},{$r7},~{$r11},~{$r12},~{$r13},~{$r14},~{$r15},~{$r16},~{$r17},~{$r18},~{$r19},~{$r20}"
)

// systems is indexed by target.Target.Arch.
var systems = map[string]system{
	"x86_64":  {`movl $$%d, %%eax\0Asyscall`, "={rax},{rdi},{rsi},{rdx},{r10},~{rcx},~{r11}", 0, 1, 60, 10, 13, 131},
	"i386":    {`movl $$%d, %%eax\0Aint $$0x80`, "={eax},{ebx},{ecx},{edx},{esi}", 3, 4, 1, 125, 174, 186},
	"aarch64": {`mov x8, #%d\0Asvc #0`, "={x0},{x0},{x1},{x2},{x3},~{x8}", 63, 64, 93, 226, 134, 132},
	// r7 may be the frame pointer, which a constraint cannot claim.
	"arm":         {`push {r7}\0Amovs r7, #%d\0Asvc #0\0Apop {r7}`, "={r0},{r0},{r1},{r2},{r3},~{cc}", 3, 4, 1, 125, 174, 186},
	"riscv32":     {riscvAsm, riscvCall, 63, 64, 93, 226, 134, 132},
	"riscv64":     {riscvAsm, riscvCall, 63, 64, 93, 226, 134, 132},
	"ppc":         {ppcAsm, ppcCall, 3, 4, 1, 125, 173, 185},
	"ppc64":       {ppcAsm, ppcCall, 3, 4, 1, 125, 173, 185},
	"s390x":       {"svc %d", "={r2},{r2},{r3},{r4},{r5}", 3, 4, 1, 125, 174, 186},
	"mips":        {mipsAsm, mipsCall, 4003, 4004, 4001, 4125, 4194, 4206},
	"mips64":      {mipsAsm, mipsCall, 5000, 5001, 5058, 5010, 5013, 5129},
	"loongarch64": {loongAsm, loongCall, 63, 64, 93, 226, 134, 132},
}
