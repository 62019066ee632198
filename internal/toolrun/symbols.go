package toolrun

import (
	"fmt"
	"regexp"
)

// Symbols holds the names in use in a module. Every case gets symbols of its own,
// so that it can be processed with or without any other.
type Symbols struct {
	// Reserved, if it is not nil, reports whether no case may have a name.
	Reserved func(name string) bool
	taken    map[string]bool
}

// Names that need no quotes in IR, in a tool's messages or on the linker's command line.
var plainName = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

// IsFree reports whether Claim would return name as it is.
func (s *Symbols) IsFree(name string) bool {
	return !s.taken[name] && plainName.MatchString(name) && (s.Reserved == nil || !s.Reserved(name))
}

// Claim takes name if that is free, and else another.
func (s *Symbols) Claim(name string) string {
	if s.taken == nil {
		s.taken = map[string]bool{}
	}
	for n := len(s.taken); !s.IsFree(name); n++ {
		name = fmt.Sprint("renamed.", n)
	}
	s.taken[name] = true
	return name
}

// IsClaimed reports whether a case has the name.
func (s *Symbols) IsClaimed(name string) bool { return s.taken[name] }
