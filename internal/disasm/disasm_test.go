package disasm

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	const listing = "a.elf:\tfile format elf64-littleaarch64\n\n0000000000000010 <f>:\n" +
		"      10:      \tldr\tw0, [x1,  #4]\n      14:      \t<unknown>\n      18: ff 00 00 02  \t.word\t0x020000ff\n" +
		"      1c:      \tret\n"
	want := []Instruction{{0x10, "ldr", "w0, [x1, #4]"}, {Address: 0x14}, {Address: 0x18}, {0x1c, "ret", ""}}
	if got := parse(listing); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
