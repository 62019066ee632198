package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// promiseCuts each take away one kind of the promises that only an optimizer gets.
// They report whether it was there.
var promiseCuts = []func(*ir.Attrs) bool{
	func(a *ir.Attrs) bool { return cut(&a.DereferenceableOrNull) },
	func(a *ir.Attrs) bool { return cut(&a.NoFPClass) },
	func(a *ir.Attrs) bool { return cut(&a.Returned) },
	func(a *ir.Attrs) bool { return cut(&a.Use.Denied) },
	func(a *ir.Attrs) bool { return cut(&a.Use.DeadOnReturn) },
	func(a *ir.Attrs) bool { return cut(&a.Use.DeadOnUnwind) },
	func(a *ir.Attrs) bool { return cut(&a.Use.Writable) },
	func(a *ir.Attrs) bool {
		a.Use.NotReturned = 0
		return cut(&a.Use.NotCaptured)
	},
	func(a *ir.Attrs) bool {
		had := len(a.Use.Initializes) > 0
		a.Use.Initializes = nil
		return had
	},
}

func cut[T comparable](field *T) (wasSet bool) {
	var zero T
	wasSet = *field != zero
	*field = zero
	return wasSet
}

// optimizerPromises counts those that promises can take away one by one.
func optimizerPromises(a *ir.Attrs) (count int) {
	scratch := *a
	for _, cut := range promiseCuts {
		if cut(&scratch) {
			count++
		}
	}
	if a.Call != nil {
		count += len(a.Call.Attributes) + len(a.Call.Bundles)
		for _, arg := range a.Call.Args {
			count += attrsCost(arg)
		}
	}
	return count
}

// promises take away one promise of a parameter or a call site at a time.
func promises(f *ir.Func) (edits []edit) {
	for _, p := range f.Params {
		for _, cut := range promiseCuts {
			if p.Attrs != nil && cut(new(*p.Attrs)) {
				edits = append(edits, at(site{p, f}, func(_ *draft, p site) {
					changeAttrs(p.Value, func(a *ir.Attrs) { cut(a) })
				}))
			}
		}
	}
	for v := range f.Instrs() {
		onSite := func(change func(*ir.CallSite)) {
			edits = append(edits, at(site{v, f}, func(_ *draft, call site) { changeSite(call.Value, change) }))
		}
		for i, attrs := range v.Site().Args {
			if attrs != nil {
				onSite(func(c *ir.CallSite) { clear(c.Args[min(i, len(c.Args)):min(i+1, len(c.Args))]) })
			}
		}
		for _, attribute := range v.Site().Attributes {
			onSite(func(c *ir.CallSite) {
				c.Attributes = slices.DeleteFunc(c.Attributes, func(a string) bool { return a == attribute })
			})
		}
	}
	return edits
}

// changeAttrs gives v changed Attrs of its own, since clones share them.
func changeAttrs(v *ir.Value, change func(*ir.Attrs)) {
	if v.Attrs != nil {
		v.Attrs = new(*v.Attrs)
		change(v.Attrs)
	}
}

func changeSite(v *ir.Value, change func(*ir.CallSite)) {
	changeAttrs(v, func(a *ir.Attrs) {
		if a.Call != nil {
			a.Call = new(*a.Call)
			a.Call.Args, a.Call.Attributes = slices.Clone(a.Call.Args), slices.Clone(a.Call.Attributes)
			change(a.Call)
		}
	})
}
