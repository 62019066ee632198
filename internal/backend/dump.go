package backend

import (
	"fmt"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// Stage is a program as one stage of a pipeline left it.
type Stage struct {
	Name    string
	Changed bool
	corpus.Graph
	// Err is why a pipeline's first stage does not take the program; it then has no further stage.
	Err error
}

// Stages returns f after each stage of each pipeline.
func (s *Subject) Stages(f *ir.Func) []Stage {
	var stages []Stage
	for _, p := range s.pipelines {
		stages = append(stages, p.stages(f, s.target)...)
	}
	return stages
}

func (p *pipeline[F]) stages(f *ir.Func, t target.Target) []Stage {
	program, err := p.build(f, t)
	if err != nil {
		return []Stage{{Name: p.builder, Err: fmt.Errorf("%s: %w", p.builder, err)}}
	}
	run := progress[F]{pipeline: p, program: program}
	stages := []Stage{{Name: p.builder, Changed: true, Graph: run.draw()}}
	for _, next := range p.passes {
		changed := run.apply(next)
		stages = append(stages, Stage{Name: next.name, Changed: changed, Graph: run.draw()})
	}
	return stages
}
