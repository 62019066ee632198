package corpus

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// The folder testdata/format1 holds these, with every field set. Its files must never be changed:
// they stand for the results that users have kept.
var (
	format1Finding = &Finding{
		Format: 1, Signature: "aarch64 loadstore-opt: store store", Kind: oracle.WrongCode, Rule: oracle.WrongMemory,
		Detail: "the byte at m0+1 is 0x00, and should be 0x81", Function: "f",
		Subject: Subject{
			Name: "llc-22", Class: LLVMSubject, Target: "aarch64-gisel", LLC: "llc-22", Version: "22.1.8",
			Flags: []string{"-mtriple=aarch64-linux-gnu", "-global-isel"},
		},
		Blame: Blame{
			Pass: "loadstore-opt", Switch: "-aarch64-enable-gisel-ldst-prelegal=false", AtO0: ControlRight, OtherSelector: ControlWrong,
			BadReleases: []string{"22.1.8"}, GoodReleases: []string{"13.0.1"},
		},
		Origin:   Origin{Generated: true, Seed: 1<<64 - 1, Index: 7, File: "mutated.ll"},
		KnownBug: "example", KnownReport: "https://example.com/1", PreExisting: true,
		Reduced:   "; INPUT @f: %p=m0+0 m0=8081\ndefine i8 @f(ptr %p) {\n  store volatile <1 x i8> undef, ptr %p\n  ret i8 1\n}\n",
		Unreduced: "; longer\n",
		Expected: &Outcome{
			Result: []Data{{Bytes: Hex{15: 1}}},
			Memory: []Object{{"m0", 0x3000fffe, Data{Hex{0, 0x81}, Hex{0xff, 0}}}},
			Trace:  []Access{{0x3000fffe, 1, true, true, true, "seq_cst", "volatile seq_cst update of 1 byte at m0+0"}},
		},
		Observed: &Outcome{Memory: []Object{{"m0", 0x3000fffe, Data{Bytes: Hex{0, 0}}}}},
		Assembly: "f:\n\tret\n", Log: "a warning\n", MIR: MIRInput{"loadstore-opt", "name: f\n"},
		Before: Graph{"before", "digraph before {}"}, After: Graph{"after", "digraph after {}"},
	}
	format1Run = &Run{
		Format: 1, ID: "night", Title: "LLVM", Command: []string{"memfuzz", "run"}, Seed: 1<<64 - 1, Shard: Shard{1, 2},
		Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Seconds: 1.5,
		Counts: []Count{{"aarch64-gisel", "chains", Tally{
			Programs: 10, Checked: 9, Skipped: map[string]int{"fell back": 1}, Probed: map[string]int{"merge": 4}, Changed: map[string]int{"merge": 3},
		}}},
		Hits: map[string]int{format1Finding.Signature: 5}, Errors: []string{"an error"}, Notices: []string{"a notice"},
		State: json.RawMessage(`"opaque"`),
	}
)

func TestFormat1Opens(t *testing.T) {
	dir := filepath.Join("testdata", "format1")
	want := &Results{
		Findings: []Saved{{format1Finding, filepath.Join(dir, "findings", "aarch64-loadstore-opt-store-store-377e418f"), 5}},
		Runs:     []*Run{format1Run},
	}
	if diff := cmp.Diff(want, mustLoad(t, dir)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	merged, err := mustOpen(t, t.TempDir()).Merge(dir)
	mustSucceed(t, err)
	want.Findings[0].Dir = merged.Findings[0].Dir
	if diff := cmp.Diff(want, merged); diff != "" {
		t.Errorf("after merging (-want +got):\n%s", diff)
	}
}

func TestNewFindingRecordsTheFailingRun(t *testing.T) {
	c := irtest.Case(t, "; INPUT @f: %p=m0+0 m0=ffff\n"+format1Finding.Reduced)
	f := NewFinding(c, &oracle.Failure{Rule: oracle.WrongMemory, Input: &c.Inputs[1], Expected: &oracle.Outcome{
		Result: []oracle.Word{{Bits: ir.U128(1)}},
		Memory: []oracle.Object{{Name: "m0", Address: 0x3000fffe, Bytes: []byte{0, 0x81}, Unknown: []byte{0xff, 0}}},
		Trace:  []oracle.Access{{Address: 0x3000fffe, Size: 1, Read: true, Write: true, Volatile: true, Ordering: ir.SeqCst}},
	}})
	if diff := cmp.Diff(format1Finding.Expected, f.Expected); diff != "" {
		t.Errorf("outcome (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(c.Inputs[1:], irtest.Case(t, f.Reduced).Inputs); diff != "" {
		t.Errorf("inputs (-want +got):\n%s", diff)
	}
}
