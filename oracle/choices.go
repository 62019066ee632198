package oracle

// choices steers a run through the points at which a program may do one of several things.
// The zero value takes the first option everywhere.
type choices struct {
	script  []int // the options to take at the first points
	options []int // how many there were at each point that the run met
	weak    []int // the points at which a weak cmpxchg could fail
	// blursFloats makes a float that could be one of several undef instead, so that it is no choice.
	blursFloats bool
}

func (c *choices) choose(options int) int {
	if options == 1 {
		return 0
	}
	point := len(c.options)
	c.options = append(c.options, options)
	if point < len(c.script) {
		return min(c.script[point], options-1) // a rerun with other values may have fewer
	}
	return 0
}

// next returns the script of the following run in a depth-first walk of all runs.
func (c *choices) next() (script []int, ok bool) {
	script = make([]int, len(c.options))
	copy(script, c.script)
	for i := len(script) - 1; i >= 0; i-- {
		if script[i]++; script[i] < c.options[i] {
			return script[:i+1], true
		}
	}
	return nil, false
}
