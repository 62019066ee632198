package subject

import (
	"context"
	"slices"
	"strings"
)

// FlagSearch looks for fewer flags under which a case fails in the same way.
type FlagSearch struct {
	Subject Subject // the best variant so far
	Failing Failing
	Accept  Accept
}

// Adopt moves on to the variant that has the flags, if the case still fails there.
func (s *FlagSearch) Adopt(ctx context.Context, flags []string) bool {
	if slices.Equal(flags, s.Subject.Flags()) {
		return true
	}
	c := s.Failing.Case
	variant, v := Try(ctx, s.Subject, flags, c)
	if !SameAs(s.Failing.Failure)(v.Failure) || !s.Accept(ctx, variant, Failing{Case: c, Failure: v.Failure}) {
		return false
	}
	// Other flags give other code, and so other evidence.
	failure := *v.Failure
	failure.Pass = s.Failing.Failure.Pass
	s.Subject, s.Failing.Failure = variant, &failure
	return true
}

// DropFlags drops those of the optional flags, and of the features in -mattr, that the failure does not need.
func (s *FlagSearch) DropFlags(ctx context.Context, isOptional func(flag string) bool) {
	original := s.Subject.Flags()
	if s.Adopt(ctx, slices.DeleteFunc(slices.Clone(original), isOptional)) {
		return
	}
	for _, flag := range original {
		i := slices.Index(s.Subject.Flags(), flag)
		if i < 0 || !isOptional(flag) || s.Adopt(ctx, slices.Delete(s.Subject.Flags(), i, i+1)) {
			continue
		}
		if features, ok := strings.CutPrefix(flag, "-mattr="); ok {
			s.DropItems(ctx, "-mattr=", strings.Split(features, ","))
		}
	}
}

// DropItems shortens a flag that is a prefix and a list with commas. At least one item stays.
func (s *FlagSearch) DropItems(ctx context.Context, prefix string, items []string) {
	for i := 0; i < len(items) && len(items) > 1; {
		fewer := slices.Delete(slices.Clone(items), i, i+1)
		if s.Adopt(ctx, append(WithoutFlags(s.Subject.Flags(), prefix), prefix+strings.Join(fewer, ","))) {
			items = fewer
		} else {
			i++
		}
	}
}

// WithoutFlags returns the flags that do not start with prefix.
func WithoutFlags(flags []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return strings.HasPrefix(flag, prefix) })
}
