package driver

import (
	"bytes"
	"os/exec"
	"regexp"
	"testing"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/target"
)

var (
	trap = regexp.MustCompile(`(?m)^.*\n\s*(?:syscall|int|svc|ecall|sc)\b.*$`)
	// The number is an operand of the trap on s390x, and elsewhere the last one of a move before it.
	trapWithConstant = regexp.MustCompile(`svc\s+[1-9]|^\s*(?:movl\s+\$\d+, %eax|(?:movs?|li|addiu|ori)\s.*, #?\d+)\s`)
)

func TestWrongCodeFindsNoSystemCallOfItsOwnChoice(t *testing.T) {
	llc, tried := llvmtest.LLC(t, 22), map[string]bool{}
	for _, machine := range target.All() {
		if _, runs := systems[machine.Arch]; !runs || tried[machine.Arch] {
			continue
		}
		tried[machine.Arch] = true
		command := exec.CommandContext(t.Context(), llc, machine.ABIFlags()...)
		command.Stdin = bytes.NewReader(Core(machine))
		assembly, err := command.Output()
		traps := trap.FindAll(assembly, -1)
		if err != nil || len(traps) == 0 {
			t.Errorf("%s: no system calls, error %v", machine.Arch, err)
		}
		for _, found := range traps {
			if !trapWithConstant.Match(found) {
				t.Errorf("%s: the number is not fixed in\n%s", machine.Arch, found)
			}
		}
	}
	if len(tried) != len(systems) {
		t.Errorf("tried only %v", tried)
	}
}
