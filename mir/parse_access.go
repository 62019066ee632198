package mir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// maxTypeBits is above any type that llc prints, and keeps sizes from overflowing.
const maxTypeBits = 1 << 23

// parseType reads sN, pN or a vector of one. From LLVM 23, some targets write iN, fN and bf16 in place of sN.
func parseType(text string) (ir.Type, error) {
	if text == "bf16" {
		return ir.I16, nil
	}
	if inner, isVector := enclosed(text, "<", ">"); isVector {
		inner, scalable := strings.CutPrefix(inner, "vscale x ")
		count, laneText, _ := strings.Cut(inner, " x ")
		lanes, countErr := strconv.Atoi(count)
		lane, err := parseType(laneText)
		switch {
		case countErr != nil || err != nil || lanes < 1 || lanes > ir.MaxLanes || lane.IsVector():
		case scalable:
			return ir.ScalableVector(lanes, lane), nil
		default:
			return ir.Vector(lanes, lane), nil
		}
	} else if n, err := strconv.Atoi(text[min(1, len(text)):]); err == nil && n >= 0 && n <= maxTypeBits {
		switch text[0] {
		case 's', 'i', 'f':
			return ir.Int(n), nil
		case 'p':
			return ir.Pointer(n), nil
		}
	}
	return ir.Void, fmt.Errorf("%q is not a type", text)
}

func enclosed(text, prefix, suffix string) (inner string, ok bool) {
	if inner, ok = strings.CutPrefix(text, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(inner, suffix)
}

// parseAccesses reads the memory operands that follow an instruction's "::".
func (s *scope) parseAccesses(text string, layout ir.Layout) ([]Access, error) {
	var accesses []Access
	for _, operand := range splitOutside(text, ',') {
		m, err := s.parseAccess(operand, layout)
		if err != nil {
			return nil, fmt.Errorf("memory operand %s: %w", operand, err)
		}
		accesses = append(accesses, m)
	}
	return accesses, nil
}

func (s *scope) parseAccess(text string, layout ir.Layout) (m Access, err error) {
	inner, _ := enclosed(text, "(", ")")
	clauses := splitOutside(inner, ',')
	if len(clauses) == 0 {
		return m, errExpected("a load or store in parentheses")
	}
	words := splitOutside(clauses[0], ' ')
	for len(words) > 0 && m.readQualifier(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return m, errExpected("a size")
	}
	m.Size, m.BaseAlign = memop.UnknownSize, 1
	if words[0] != "unknown-size" {
		typeText, _ := enclosed(words[0], "(", ")")
		if m.Type, err = parseType(typeText); err != nil {
			return m, err
		}
		m.BaseAlign = max(1, (m.Type.Lanes()*layout.LaneBits(m.Type)+7)/8)
		if !m.Type.IsScalable() {
			m.Size = layout.StoreSize(m.Type)
		}
	}
	if len(words) > 2 {
		if m.Ptr, err = s.parsePointerInfo(words[2:]); err != nil {
			return m, err
		}
	}
	return m, m.readClauses(clauses[1:])
}

// readQualifier takes in a word that precedes the size, and reports whether it is one.
func (m *Access) readQualifier(word string) bool {
	for _, w := range flagWords {
		if word == w.word {
			m.Flags |= w.flag
			return true
		}
	}
	for o := ir.Unordered; o <= ir.SeqCst; o++ {
		if word != o.String() {
			continue
		}
		if m.IsAtomic() {
			m.Failure = o
		} else {
			m.Ordering = o
		}
		return true
	}
	m.SingleThread = m.SingleThread || word == `syncscope("singlethread")`
	// A word in quotes is a flag of the target's.
	return strings.HasPrefix(word, "syncscope(") || word[0] == '"'
}

// readClauses takes in the alignments and the address space, and passes over metadata.
func (m *Access) readClauses(clauses []string) (err error) {
	for _, clause := range clauses {
		switch key, value, _ := strings.Cut(clause, " "); key {
		case "align", "basealign":
			m.BaseAlign, err = strconv.Atoi(value)
		case "addrspace":
			m.Ptr.AddrSpace, err = strconv.Atoi(value)
		}
		if err != nil {
			return err
		}
	}
	return require(isPowerOfTwo(m.BaseAlign), "the alignment must be a power of two")
}

// parsePointerInfo reads a base and its offset. A base that the source function does not have, such as
// a constant expression, keeps its Kind and has a nil Base.
func (s *scope) parsePointerInfo(words []string) (ptr memop.PointerInfo, err error) {
	if n := len(words); n > 2 && (words[n-2] == "+" || words[n-2] == "-") {
		if ptr.Offset, err = strconv.ParseInt(words[n-2]+words[n-1], 10, 64); err != nil {
			return ptr, err
		}
	}
	switch base := words[0]; {
	case base == "unknown-address":
	case base == "constant-pool", base == "got", base == "jump-table", base == "call-entry":
		ptr.Kind = memop.ConstantPool
	case base == "stack", strings.HasPrefix(base, "%stack."), strings.HasPrefix(base, "%fixed-stack."):
		ptr.Kind = memop.StackSlot
		if i, ok := s.slot(base); ok {
			ptr.Base = s.frame[i].Alloca
		}
	case base[0] == '@' && s.globals[unquoteName(base[1:])] != nil:
		ptr.Kind, ptr.Base = memop.IRValue, s.globals[unquoteName(base[1:])].Address()
	default:
		ptr.Kind = memop.IRValue
		if name, isLocal := strings.CutPrefix(base, "%ir."); isLocal {
			ptr.Base = s.values[unquoteName(name)]
		}
	}
	return ptr, nil
}

func errExpected(what string) error { return fmt.Errorf("expected %s", what) }
