package oracle

import "slices"

// doubt records that something was neither found wrong nor shown to be right.
func (run *Run) doubt(reason string) { run.program.doubt(reason) }

func (p *Program) doubt(reason string) {
	if !slices.Contains(p.doubts, reason) {
		p.doubts = append(p.doubts, reason)
	}
}

// NoteDoubts adds to v.Unchecked, once each, the reasons why Judge or JudgeMachine has returned nil
// without having shown a program right, such as an original with too many possible outcomes.
//
// Not for users: it is exported for memfuzz's own packages.
func (r *Reference) NoteDoubts(v *Verdict) {
	for _, reason := range r.program.doubts {
		if !slices.Contains(v.Unchecked, reason) {
			v.Unchecked = append(v.Unchecked, reason)
		}
	}
}
