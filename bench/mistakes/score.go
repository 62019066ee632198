//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// score sums up the outcomes.
type score struct {
	mistakes, controls int
	caught             []int // the programs that each took
	silentControls     int
}

// add counts an outcome and returns it in words.
func (s *score) add(m mistake, o outcome, err error) string {
	isControl := slices.ContainsFunc(controls, func(c mistake) bool { return c.name == m.name })
	if isControl {
		s.controls++
	} else {
		s.mistakes++
	}
	switch {
	case err != nil:
		return "NOT TRIED: see the error below"
	case !o.applied:
		return fmt.Sprintf("NEVER APPLIED in %d programs", o.summary.Programs)
	case isControl && o.finding != nil:
		return fmt.Sprintf("CONTROL REPORTED after %d as %s", o.programs(), o.finding.Rule)
	case isControl:
		s.silentControls++
		return fmt.Sprintf("nothing in %d programs, %d of them checked", o.summary.Programs, o.summary.Checked)
	case o.caught():
		s.caught = append(s.caught, o.programs())
		return fmt.Sprintf("after %4d by %s", o.programs(), o.finding.Rule)
	case o.finding != nil:
		return "MISLABELLED as " + cmp.Or(o.finding.KnownBug, "pre-existing")
	}
	return fmt.Sprintf("MISSED in %d programs, %d of them checked", o.summary.Programs, o.summary.Checked)
}

func (s *score) passed() bool { return len(s.caught) == s.mistakes && s.silentControls == s.controls }

func (s *score) print(w io.Writer) {
	if n := len(s.caught); n > 0 {
		slices.Sort(s.caught)
		median := float64(s.caught[n/2]+s.caught[(n-1)/2]) / 2
		fmt.Fprintf(w, "programs to a catch: median %g, most %d\n", median, s.caught[n-1])
	}
	fmt.Fprintf(w, "controls that gave nothing: %d of %d\n", s.silentControls, s.controls)
	fmt.Fprintf(w, "caught %d of %d\n", len(s.caught), s.mistakes)
}
