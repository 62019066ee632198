package lit

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

func read(t *testing.T, text string) ([]Command, error) {
	t.Helper()
	file, err := ir.Parse("t.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Read(file)
}

func TestRead(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"pipe", "; RUN: llc < %s -mtriple=i686 -O0 | FileCheck %s -check-prefix=A", "[-mtriple=i686 -O0]"},
		{"no flags", ";RUN: llc <%s", "[]"},
		{"continued", "; RUN: llc -O1 \\\r\n; note\r\n; RUN:  -mcpu=z13 %s -o - \\\n; RUN: | FileCheck %s", "[-O1 -mcpu=z13]"},
		{"forms", "; RUN: llc --mtriple arm -mattr -neon --march=thumb -O 3 -global-isel %s -global-isel-abort 1",
			"[-mtriple=arm -mattr=-neon -march=thumb -O3 -global-isel -global-isel-abort=1]"},
		{"quotes", `; RUN: llc -mattr='+a,+b' "-mcpu=x" -mtriple=a\rm | grep "a|llc -O3"`, "[-mattr=+a,+b -mcpu=x -mtriple=arm]"},
		{"redirections", "; RUN: llc -O1 2>&1 >%t -mcpu=a 2> err &>all -O2<%s", "[-O1 -mcpu=a -O2]"},
		{"wrappers", "; RUN: not --crash llc -O1\n; RUN: env A=b /opt/bin/llc-19 -O2", "[-O1][-O2]"},
		{"other programs", "; RUN: llvm-as < %s | llc -O1 && echo llc -O2; llcx -O0\n; RUN: echo it's", "[-O1]"},
		{"duplicates", "; RUN: llc -O1 < %s\n; RUN: llc -O2\n; RUN: llc --O1 %s -filetype=obj -o %t.o", "[-O1][-O2]"},
		{"condition", "; RUN: %if x86 %{ llc -O1 %s %} %else %{ llc -O2 %}", "[-O1][-O2]"},
		{"substitution", "; DEFINE: %{o} = -O1\n; DEFINE: %{run} = llc %{o}\n; RUN: %{run}\n; REDEFINE: %{o} = -O2\n; RUN: %{run}", "[-O1][-O2]"},
		{"end", "; RUN: llc -O1\n; END.\n; RUN: llc -O2", "[-O1]"},
		{"switched off", "; NORUN: llc -O1\n; DONT-RUN: llc -O2", ""},
	}
	for _, test := range tests {
		commands, err := read(t, test.text)
		got := ""
		for _, c := range commands {
			got += "[" + strings.Join(slices.Concat(c.Flags, c.Dropped), " ") + "]"
		}
		if err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.name, got, err, test.want)
		}
	}
}

func TestReadErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\n; RUN: llc -mcpu='a": "t.ll:2: RUN line: a quotation mark is never closed",
		"; RUN: llc \\":         "t.ll:1: this RUN line ends with a backslash",
		"; DEFINE: %{a} = " + strings.Repeat("%{a} ", 99) + "\n; RUN: llc %{a}": "t.ll:2: a file may have",
	} {
		if _, err := read(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSanitizeDrops(t *testing.T) {
	for _, args := range []string{
		"-load=x.so", "--load x.so", "-load-pass-plugin=x", "@flags", "-o out", "-o=out", "-Iinclude", "-x mir", "other.ll",
		"-pass-remarks-output=x", "-info-output-file x", "-split-dwarf-output=x", "-lto-stats-file=x", "-save-stats", "-time-trace",
		"-dot-cfg-dir=x", "-ir-dump-directory=x", "-crash-diagnostics-dir=x", "-x86-lvi-load-dot", "-view-isel-dags",
		"-exec-on-ir-change=x", "-print-changed=diff", "-regalloc-evict-interactive-channel-base=x", "-basic-block-sections=x",
		"-stop-after=finalize-isel", "-start-before x", "-run-pass none", "-passes=x", "-version", "-mcpu=help",
		"-enable-unsafe-fp-math", "-fp-contract=fast", "-unheard-of=../x", "-unheard-of=x.txt", "-mcpu=$(x)", "-mtriple=%triple", "--", "-mtriple",
	} {
		flags, dropped, operands := sanitize(LLC, append([]string{"-O2"}, strings.Fields(args)...))
		if !slices.Equal(flags, []string{"-O2"}) || len(dropped)+len(operands) != 1 {
			t.Errorf("%s: kept %q, dropped %q", args, flags, dropped)
		}
	}
}

func TestRunLineIsReadBack(t *testing.T) {
	flags := []string{
		"-mtriple=thumbv8m.main", "-mattr=+sse4.2,-x87", "-O3", "-verify-machineinstrs", "-combiner-reduce-load-op-store-width=false",
		"-aarch64prelegalizercombiner-disable-rule=*", "-opt-bisect-limit=12", "-pre-RA-sched=list-burr", "-relocation-model=pic",
	}
	commands, err := read(t, RunLine(append(flags, "-x='\n; RUN: llc -O0")))
	if err != nil || len(commands) != 1 || !slices.Equal(commands[0].Flags, flags) {
		t.Errorf("got %+v, %v", commands, err)
	}
}
