package report

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestDriverShowsRealBugs(t *testing.T) {
	needNativeTools(t)
	for _, test := range []struct {
		name, bad, good, text string
		rule                  oracle.Rule
		output                string
	}{
		{"load sinks past a lane store", "llc-22", "llc-14", `
			; INPUT @f: %p=m0+0 %q=m0+0 %x=1 %y=0x77 m0=90..97
			define i32 @f(ptr %p, ptr %q, i64 %x, i32 %y) {
			%u = load i64, ptr %q, align 8
			%h = lshr i64 %u, 32
			%old = trunc i64 %h to i32
			%v = load <2 x i32>, ptr %p, align 8
			%n = insertelement <2 x i32> %v, i32 3, i64 %x
			store <2 x i32> %n, ptr %p, align 8
			%r = add i32 %y, %old
			ret i32 %r }`, oracle.WrongResult, "expected 000000009796960b\n  observed 000000000000007a"},
		{"narrowed update passes the end", "llc-19", "llc-22", `
			; INPUT @f: %p=m0+0 m0=90..96
			define void @f(ptr %p) {
			%v = load i56, ptr %p, align 1
			%w = xor i56 %v, 4503603922337792
			store i56 %w, ptr %p, align 1
			ret void }`, oracle.Fault, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			llvmtest.Toolchain(t, 22)
			llvmtest.Tool(t, test.bad)
			llvmtest.Tool(t, test.good)
			compiler := must(llvm.Open(t.Context(), llvm.Options{LLC: test.bad, Flags: []string{"-mtriple=x86_64-linux-gnu", "-O2"}}))
			defer compiler.Close()
			c := irtest.Case(t, test.text)
			failure := must(compiler.Check(t.Context(), []ir.Case{c}))[0].Failure
			if failure == nil || failure.Rule != test.rule {
				t.Fatalf("%s gives %v", test.bad, failure)
			}
			f := corpus.NewFinding(c, failure)
			f.Signature = test.name
			for _, llc := range []string{test.bad, test.good} {
				f.Subject = corpus.Subject{Class: corpus.LLVMSubject, LLC: llc, Version: strings.TrimPrefix(llc, "llc-") + ".0", Flags: compiler.Flags()}
				_, folder := save(t, f)
				if output, passed := runDriver(t, folder); passed != (llc == test.good) || !passed && !strings.Contains(output, test.output) {
					t.Errorf("with %s the driver passes: %t\n%s", llc, passed, output)
				}
			}
		})
	}
}

const subjectUnderTest = `package regression

import (
	"flag"

	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

var faulty = flag.Bool("faulty", false, "")

func subjectUnderTest(machine target.Target) fuzz.Subject {
	return fuzz.IRPass("mine", machine, func(f *ir.Func) {
		for v := range f.Instrs() {
			if *faulty && v.Op == ir.OpStore {
				v.Args[0] = ir.ConstInt(ir.I16, 770)
			}
		}
	})
}
`

func TestExportedGoTestsRun(t *testing.T) {
	dir := t.TempDir()
	binary := filepath.Join(dir, "regression.exe")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", binary, filepath.Join(dir, "subject_test.go"))
	write(t, subjectUnderTest, dir, "subject_test.go")
	for _, class := range []corpus.SubjectClass{corpus.GoSubject, corpus.BuiltInSubject} {
		f := findingOf(t, "mips", wrongByte)
		f.Signature, f.Subject = string(class), corpus.Subject{Name: "mine", Class: class, Target: "mips"}
		path := filepath.Join(dir, string(class)+"_test.go")
		write(t, string(Files(f)["regression_test.go"]), path)
		build.Args = append(build.Args, path)
	}
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	output, err := exec.CommandContext(t.Context(), binary, "-test.v").CombinedOutput()
	if err != nil || strings.Count(string(output), "--- PASS") != 2 {
		t.Errorf("on sound subjects: %v\n%s", err, output)
	}
	output, err = exec.CommandContext(t.Context(), binary, "-faulty").CombinedOutput()
	if err == nil || strings.Count(string(output), "--- FAIL") != 1 || !strings.Contains(string(output), "m0+17") {
		t.Errorf("on a faulty pass: %v\n%s", err, output)
	}
}
