package triage

import (
	"context"
	"maps"
	"slices"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

// A hypothesis is that a failure has a certain cause. It stands if the failure goes away both
// under the cause's curing switch and without its trigger, as far as the cause has those.
type hypothesis struct {
	*pending
	cause   *cause
	cure    string
	trigger string
}

// probe tests the failures against the causes that they have not been tested against.
func (t *Triager) probe(ctx context.Context, s Subject, queue []*pending) error {
	if t.opts.NoReduce {
		return nil
	}
	open := t.hypotheses(queue)
	byCure := map[string][]hypothesis{}
	for _, h := range open {
		byCure[h.cure] = append(byCure[h.cure], h)
	}
	delete(byCure, "")
	for _, cure := range slices.Sorted(maps.Keys(byCure)) {
		compiler := s.(*llvm.Compiler) // no other subject has switches
		cured, err := compiler.With(ctx, append(compiler.Flags(), cure))
		if err != nil {
			return err
		}
		if err := refute(ctx, cured, byCure[cure], func(h hypothesis) (ir.Case, bool) { return h.Case, true }); err != nil {
			return err
		}
	}
	return refute(ctx, s, open, func(h hypothesis) (ir.Case, bool) {
		if h.trigger == "" {
			return ir.Case{}, false
		}
		return reduce.Without(h.Failing, s.Target(), func(v *ir.Value) bool { return fingerprint.HasTrait(v, h.trigger) })
	})
}

// hypotheses settles what needs no compilation, and returns the rest.
func (t *Triager) hypotheses(queue []*pending) []hypothesis {
	t.mu.Lock()
	defer t.mu.Unlock()
	var open []hypothesis
	for _, p := range queue {
		for _, c := range p.group.causes {
			if _, tested := p.explained[c]; tested {
				continue
			}
			passes := p.Failure.Pass != "" && c.pass != ""
			p.explained[c] = p.shape.Covers(c.needs) && (!passes || p.Failure.Pass == c.pass)
			if kind := p.Failure.Rule.Kind(); !p.explained[c] || kind == oracle.Crash || kind == oracle.Hang {
				continue
			}
			h := hypothesis{pending: p, cause: c, trigger: rarestTrait(p.Case.Func, c.needs)}
			if !passes {
				h.cure = c.cure
			}
			open = append(open, h)
		}
	}
	return open
}

// rarestTrait returns the trait that the fewest instructions of f have: removing those
// disturbs the least else.
func rarestTrait(f *ir.Func, traits fingerprint.Shape) string {
	rarest, fewest := "", 0
	for _, trait := range traits {
		n := 0
		for v := range f.Instrs() {
			if fingerprint.HasTrait(v, trait) {
				n++
			}
		}
		if n > 0 && (rarest == "" || n < fewest) {
			rarest, fewest = trait, n
		}
	}
	return rarest
}

// refute checks a variant of each standing hypothesis's case, and gives up those whose variant still fails.
func refute(ctx context.Context, s reduce.Subject, all []hypothesis, variant func(hypothesis) (ir.Case, bool)) error {
	var tested []hypothesis
	var cases []ir.Case
	for _, h := range all {
		if !h.explained[h.cause] {
			continue
		}
		if c, ok := variant(h); ok {
			tested, cases = append(tested, h), append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil
	}
	verdicts, err := s.Check(ctx, cases)
	for i, v := range verdicts {
		if h := tested[i]; sameAs(h.Failure)(v.Failure) {
			h.explained[h.cause] = false
		}
	}
	return err
}
