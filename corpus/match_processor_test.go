package corpus

import (
	"strings"
	"testing"
)

func TestAFeatureMayComeFromTheProcessor(t *testing.T) {
	bug, flags := KnownBug{feature: "+v"}, []string{"-mtriple=riscv64", "-mcpu=sifive-p470"}
	if !bug.fitsFeature(Subject{Flags: flags, Implied: []string{"+v"}}) || bug.fitsFeature(Subject{Flags: flags}) {
		t.Error("only what the processor implies has the feature")
	}
}

func TestAArch64AtO0MayMeetGlobalISelsBugs(t *testing.T) {
	bug := KnownBug{cause: cause{tool: "llc", arch: "aarch64", globalISel: true}}
	for flags, want := range map[string]bool{"-O0": true, "-O2": false, "-O0 -global-isel=0": false} {
		f := Finding{Subject: Subject{Class: LLVMSubject, Flags: strings.Fields("-mtriple=aarch64 " + flags)}}
		if got := bug.fitsTarget(causeOf(&f)); got != want {
			t.Errorf("%s: got %t", flags, got)
		}
	}
}
