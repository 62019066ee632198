package fuzz

import (
	"context"
	"iter"
	"runtime"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
)

// Generator returns a gopter generator of ir.Case values. Its shrinker offers only cases that are valid and defined.
// It panics if config fails Validate.
func Generator(config gen.Config) gopter.Gen {
	if err := config.Validate(); err != nil {
		panic("fuzz: " + err.Error())
	}
	return func(params *gopter.GenParameters) *gopter.GenResult {
		seed := params.NextUint64()
		program := gen.WideProgram(config, gen.WideMixOf(config, seed, 0), seed, 0)
		return gopter.NewGenResult(program, func(value any) gopter.Shrink {
			return pull(reduce.Candidates(value.(ir.Case), config.Target))
		})
	}
}

// pull adapts a sequence to gopter, which drops a Shrink without saying so.
func pull(candidates iter.Seq[ir.Case]) gopter.Shrink {
	next, stop := iter.Pull(candidates)
	held := &struct{ next func() (ir.Case, bool) }{next}
	runtime.AddCleanup(held, func(stop func()) { stop() }, stop)
	return func() (any, bool) { return held.next() }
}

// Property returns the gopter property that s is right on generated programs.
// When it fails, the result's first label holds the exported finding.
func Property(s Subject, families ...gen.Family) gopter.Prop {
	if err := validate(s); err != nil {
		return prop.ErrorProp(err)
	}
	ctx := context.Background()
	passes := prop.ForAll(func(c ir.Case) (bool, error) {
		v, err := checkOne(ctx, s, c)
		return v.Failure == nil, err
	}, Generator(configFor(s, families)))
	return func(params *gopter.GenParameters) *gopter.PropResult {
		result := passes(params)
		if result.Status == gopter.PropFalse {
			if finding := Check(ctx, s, result.Args[0].Arg.(ir.Case)); finding != nil {
				result.Labels = append(result.Labels, finding.Error())
			}
		}
		return result
	}
}
