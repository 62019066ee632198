package reduce_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// picky fails every case that has an instruction which it dislikes, and insists that all are valid and defined.
type picky struct {
	tb       testing.TB
	target   target.Target
	rule     oracle.Rule
	dislikes func(*ir.Value) bool
	batches  int
	failures int
	seen     map[string]bool
}

func (p *picky) Target() target.Target { return p.target }

func (p *picky) Check(_ context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	p.batches++
	verdicts := make([]oracle.Verdict, len(cases))
	for i, c := range cases {
		mustBeDefined(p.tb, c, p.Target())
		if p.seen[c.String()] {
			p.tb.Errorf("checked twice:\n%s", c)
		}
		p.seen[c.String()] = true
		if p.fails(c.Func) {
			p.failures++
			verdicts[i].Failure = &oracle.Failure{Rule: p.rule, Input: &c.Inputs[0]}
		}
	}
	return verdicts, nil
}

func (p *picky) fails(f *ir.Func) bool {
	funcs, _ := f.Uses()
	return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return slices.ContainsFunc(slices.Collect(f.Instrs()), p.dislikes) })
}

func newPicky(tb testing.TB, dislikes func(*ir.Value) bool) *picky {
	return &picky{
		tb: tb, target: target.BuiltIn()[0], rule: oracle.WrongMemory, dislikes: dislikes, seen: map[string]bool{},
	}
}

func (p *picky) reduce(ctx context.Context, c ir.Case) (ir.Case, error) {
	start := reduce.Failing{Case: c, Failure: &oracle.Failure{Rule: p.rule}}
	best, err := reduce.Reduce(ctx, p, start, reduce.Options{Same: func(f *oracle.Failure) bool { return f.Rule == p.rule }})
	return best.Case, err
}

func mustBeDefined(tb testing.TB, c ir.Case, t target.Target) {
	tb.Helper()
	if err := ir.Verify(c.Func); err != nil {
		tb.Fatalf("%v\n%s", err, c)
	}
	if _, err := oracle.NewReference(c, t); err != nil {
		tb.Fatalf("%v\n%s", err, c)
	}
}

func withInputs(tb testing.TB, text string) ir.Case {
	tb.Helper()
	c := irtest.Case(tb, text)
	var in ir.Input
	for _, p := range c.Func.Params {
		word := ir.U128(1)
		if p.Type.IsPtr() {
			in.Objects = append(in.Objects, bytes.Repeat([]byte{3, 7}, 32))
			word.Lo = in.Address(len(in.Objects) - 1)
		}
		in.Args = append(in.Args, []ir.Uint128{word})
	}
	c.Inputs = []ir.Input{in}
	return c
}

func volatileStore(v *ir.Value) bool { return v.Op == ir.OpStore && v.Has(ir.Volatile) }

const oneVolatileStore = "define void @f(ptr %p) {\n  store volatile i8 1, ptr %p, align 1\n  ret void\n}"

var reductions = []struct {
	name, from, to string
	dislikes       func(*ir.Value) bool
}{
	{"operands, types and offsets", `
define i64 @f(ptr %a, ptr %b, i64 %n) {
  %at = getelementptr inbounds i32, ptr %b, i64 3
  %v = load <3 x i32>, ptr %a, align 4
  %w = add nuw <3 x i32> %v, zeroinitializer
  store volatile <3 x i32> %w, ptr %at, align 4, !nontemporal !0
  store i64 %n, ptr %a, align 1
  ret i64 %n
}
!0 = !{i32 1}`, oneVolatileStore, volatileStore},
	{"a loop, a call and a global", `
@g = internal global [2 x i16] [i16 100, i16 9]
define i16 @f(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %latch ]
  switch i16 %i, label %latch [ i16 1, label %calls ]
calls:
  call void @helper(ptr %p, i16 %i)
  br label %latch
latch:
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i16 %next
}
define internal void @helper(ptr %p, i16 %x) {
  %old = load i16, ptr @g, align 2
  %sum = add i16 %old, %x
  store volatile i16 %sum, ptr %p, align 2
  ret void
}`, oneVolatileStore, volatileStore},
	{"an update becomes the weakest access that will do", `
define i32 @f(ptr %p, i32 %x) {
  %r = cmpxchg volatile ptr %p, i32 %x, i32 77 seq_cst seq_cst, align 4
  %old = extractvalue { i32, i1 } %r, 0
  ret i32 %old
}`, "define void @f(ptr %p) {\n  store atomic i8 1, ptr %p release, align 1\n  ret void\n}",
		func(v *ir.Value) bool { return v.Op != ir.OpLoad && v.Ordering.AtLeast(ir.Release) }},
	{"a wrong mask needs no masked access", `
define void @f(ptr %p, i8 %x) {
  %mask = bitcast i8 %x to <8 x i1>
  call void @llvm.masked.store.v8i8.p0(<8 x i8> zeroinitializer, ptr %p, i32 1, <8 x i1> %mask)
  ret void
}`, `define void @f(ptr %p, i8 %x) {
  %cast = bitcast i8 %x to <8 x i1>
  %wide = zext <8 x i1> %cast to <8 x i8>
  store <8 x i8> %wide, ptr %p, align 1
  ret void
}`, func(v *ir.Value) bool {
		return (v.Op == ir.OpMaskedStore || v.Op == ir.OpZExt) && v.Args[len(v.Args)-1].Op == ir.OpBitcast
	}},
	{"a slot is not read before it is written", `
define void @f(ptr %p, i8 %x) {
  %slot = alloca i8, align 1
  store i8 %x, ptr %slot, align 1
  %v = load i8, ptr %slot, align 1
  store i8 %v, ptr %p, align 1
  ret void
}`, `define void @f(ptr %p) {
  %slot = alloca i8, align 1
  store i8 1, ptr %slot, align 1
  %val = load i8, ptr %slot, align 1
  store i8 %val, ptr %p, align 1
  ret void
}`, func(v *ir.Value) bool {
		return v.Op == ir.OpStore && v.Args[1].Op == ir.OpParam && v.Args[0].Op == ir.OpLoad && v.Args[0].Args[0].Op == ir.OpAlloca
	}},
	{"functions that musttail ties together change together", `
define tailcc i64 @f(ptr %p, i24 %odd, i64 %n) {
  %r = musttail call tailcc i64 @last(ptr %p, i24 %odd, i64 %n)
  ret i64 %r
}
define tailcc i64 @last(ptr %p, i24 %odd, i64 %n) {
  store volatile i64 %n, ptr %p, align 8
  ret i64 %n
}`, `define void @f(ptr %p) {
  musttail call void @last(ptr %p)
  ret void
}

define void @last(ptr %p) {
  store volatile i8 1, ptr %p, align 1
  ret void
}`, func(v *ir.Value) bool {
		return v.Site().MustTail && slices.ContainsFunc(slices.Collect(v.Callee.Instrs()), volatileStore)
	}},
	{"a number that means nothing becomes an argument", `
define void @f(ptr %p) {
  store i32 305419896, ptr %p, align 4
  ret void
}`, "define void @f(ptr %p, i32 %x) {\n  store i32 %x, ptr %p, align 4\n  ret void\n}", func(v *ir.Value) bool {
		return v.Op == ir.OpStore && v.AccessType() == ir.I32 &&
			(v.Args[0].Op == ir.OpParam || v.Args[0].Bits.Lo == 305419896)
	}},
}

func TestReduce(t *testing.T) {
	for _, test := range reductions {
		t.Run(test.name, func(t *testing.T) {
			c := withInputs(t, test.from)
			before := c.String()
			got, err := newPicky(t, test.dislikes).reduce(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.to, strings.TrimSpace(got.Func.String())); diff != "" {
				t.Error(diff)
			}
			if in := got.Inputs; len(in) != 1 || len(in[0].Objects) != 1 || len(in[0].Objects[0]) > 8 {
				t.Errorf("the input is not small:\n%s", got)
			}
			if c.String() != before {
				t.Error("the original was changed")
			}
		})
	}
}

func generated(n int, keep func(*ir.Func) bool) []ir.Case {
	cfg := gen.Config{Target: target.BuiltIn()[0], Families: gen.Families(target.BuiltIn()[0]), Inputs: 2}
	var cases []ir.Case
	for index := uint64(0); len(cases) < n; index += gen.BlockSize {
		c := gen.Program(cfg, gen.MixOf(cfg, 1, index), 1, index)
		if _, err := oracle.NewReference(c, cfg.Target); err == nil && keep(c.Func) {
			cases = append(cases, c)
		}
	}
	return cases
}

func TestGeneratedProgramsShrinkInFewBatches(t *testing.T) {
	for _, op := range []ir.Op{ir.OpStore, ir.OpCmpXchg, ir.OpScatter, ir.OpVPStore} {
		dislikes := func(v *ir.Value) bool { return v.Op == op }
		for _, c := range generated(10, newPicky(t, dislikes).fails) {
			subject := newPicky(t, dislikes)
			got, err := subject.reduce(t.Context(), c)
			if err != nil || !subject.fails(got.Func) || reduce.Size(got.Func) > 5 || subject.batches > 40 {
				t.Errorf("%s of %s: error %v after %d batches:\n%s", op, c.Func.Name, err, subject.batches, got)
			}
		}
	}
}

func TestProgramsOfEveryFamilyAreTakenApart(t *testing.T) {
	for family, op := range map[gen.Family]ir.Op{
		gen.Calls: ir.OpCall, gen.Frames: ir.OpLifetimeStart, gen.Loops: ir.OpSwitch,
	} {
		cfg := gen.Config{Target: target.BuiltIn()[0].ForRelease(22), Families: []gen.Family{family}, Inputs: 2}
		dislikes := func(v *ir.Value) bool { return v.Op == op && (v.Callee == nil || !v.Callee.External) }
		for index, reduced := uint64(0), 0; reduced < 4; index += gen.BlockSize {
			c, subject := gen.WideProgram(cfg, gen.WideMixOf(cfg, 1, index), 1, index), newPicky(t, dislikes)
			if !subject.fails(c.Func) {
				continue
			}
			reduced++
			subject.target = cfg.Target
			got, err := subject.reduce(t.Context(), c)
			funcs, _ := got.Func.Uses()
			hasLongPrototype := slices.ContainsFunc(funcs, func(f *ir.Func) bool { return len(f.Params) > 2 })
			if err != nil || reduce.Size(got.Func) > 6 || hasLongPrototype {
				t.Errorf("%s %s: error %v with\n%s", family, c.Func.Name, err, got.Func)
			}
		}
	}
}

func TestHangsArePaidForFewTimes(t *testing.T) {
	c := generated(1, func(f *ir.Func) bool { return reduce.Size(f) > 40 })[0]
	subject := newPicky(t, func(v *ir.Value) bool { return v.Op.IsStore() })
	subject.rule = oracle.CompilerHang
	got, err := subject.reduce(t.Context(), c)
	if err != nil || subject.failures > 4 || reduce.Size(got.Func) > 10 {
		t.Errorf("error %v after %d hangs:\n%s", err, subject.failures, got)
	}
}

func TestPatienceReducesAHangFurther(t *testing.T) {
	c := withInputs(t, reductions[0].from)
	start := reduce.Failing{Case: c, Failure: &oracle.Failure{Rule: oracle.CompilerHang}}
	for _, patient := range []bool{false, true} {
		subject := newPicky(t, volatileStore)
		subject.rule = oracle.CompilerHang
		isHang := func(f *oracle.Failure) bool { return f.Rule == oracle.CompilerHang }
		got, err := reduce.Reduce(t.Context(), subject, start, reduce.Options{Same: isHang, Patient: patient})
		if isMinimal := reduce.Size(got.Case.Func) <= 2; err != nil || isMinimal != patient {
			t.Errorf("patient: %v; error %v, and\n%s", patient, err, got.Case)
		}
	}
}

func TestCancelledReductionKeepsItsProgress(t *testing.T) {
	c := withInputs(t, reductions[0].from)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := newPicky(t, func(v *ir.Value) bool { cancel(); return volatileStore(v) }).reduce(ctx, c)
	if !errors.Is(err, context.Canceled) || reduce.Size(got.Func) >= reduce.Size(c.Func) {
		t.Errorf("error %v with\n%s", err, got)
	}
}

func TestCandidatesAreDefinedAndLeadToNothing(t *testing.T) {
	tgt := target.BuiltIn()[0]
	for _, c := range generated(12, func(f *ir.Func) bool { return reduce.Size(f) < 40 }) {
		all := slices.Collect(reduce.Candidates(c, tgt))
		for _, candidate := range all {
			mustBeDefined(t, candidate, tgt)
		}
		for ; len(all) > 0; all = slices.Collect(reduce.Candidates(c, tgt)) {
			c = slices.MinFunc(all, func(a, b ir.Case) int { return len(a.Func.String()) - len(b.Func.String()) })
		}
		if reduce.Size(c.Func) != 1 {
			t.Errorf("stuck at\n%s", c)
		}
	}
}

// wrapping fails a program on each input for which one of its additions wraps as a signed number.
type wrapping struct{}

func (wrapping) Target() target.Target { return target.BuiltIn()[0] }

func (w wrapping) Check(_ context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	verdicts := make([]oracle.Verdict, len(cases))
	for i, c := range cases {
		strict := c.Func.Clone()
		for v := range strict.Instrs() {
			if v.Op == ir.OpAdd {
				v.Flags |= ir.NSW
			}
		}
		program, err := oracle.FromIR(strict, w.Target())
		if err != nil {
			return nil, err
		}
		for _, in := range c.Inputs {
			if out, err := program.Run(in); err == nil && len(out.Result) > 0 && !out.Result[0].Unknown.IsZero() {
				verdicts[i].Failure = &oracle.Failure{Rule: oracle.WrongResult, Input: &in}
			}
		}
	}
	return verdicts, nil
}

func TestAnOddWidthGivesWayToAnOrdinaryOneOnAnotherInput(t *testing.T) {
	c := withInputs(t, `define i4 @f(i64 %x) {
  %narrow = trunc i64 %x to i4
  %sum = add i4 %narrow, 7
  ret i4 %sum
}`)
	start := reduce.Failing{Case: c, Failure: &oracle.Failure{Rule: oracle.WrongResult, Input: &c.Inputs[0]}}
	best, err := reduce.Reduce(t.Context(), wrapping{}, start, reduce.Options{Same: func(*oracle.Failure) bool { return true }})
	if text := best.Case.Func.String(); err != nil || strings.Contains(text, "add i4") || !strings.Contains(text, "add i") {
		t.Errorf("error %v, and\n%s", err, best.Case)
	}
}

func TestAnIndefiniteValueBecomesUndef(t *testing.T) {
	f := irtest.Func(t, `define void @f(ptr %p) {
  %half = insertelement <2 x i8> poison, i8 1, i32 0
  %lane = extractelement <2 x i8> %half, i32 1
  store volatile i8 %lane, ptr %p
  store i8 7, ptr %p
  ret void
}`)
	p := newPicky(t, func(v *ir.Value) bool {
		return v.Op == ir.OpStore && v.Has(ir.Volatile) && (v.Args[0].Op == ir.OpUndef || v.Args[0].Op == ir.OpExtractElement)
	})
	p.rule = oracle.VolatileChanged
	input := ir.Input{Objects: [][]byte{make([]byte, 4)}}
	input.Args = [][]ir.Uint128{{ir.U128(input.Address(0))}}
	got, err := p.reduce(t.Context(), ir.Case{Func: f, Inputs: []ir.Input{input}})
	if err != nil || reduce.Size(got.Func) != 2 || !strings.Contains(got.String(), "store volatile i8 undef") {
		t.Errorf("%v\n%s", err, got)
	}
}
