package ir

import (
	"fmt"
	"math/bits"
)

// Uint128 holds the bits of a constant or of one lane. Arithmetic wraps at 128 bits;
// narrower integers are kept zero-extended with Trunc.
type Uint128 struct{ Lo, Hi uint64 }

// U128 zero-extends x.
func U128(x uint64) Uint128 { return Uint128{Lo: x} }

// Ones returns a value whose low n bits are set.
func Ones(n int) Uint128 {
	if n <= 64 {
		return Uint128{Lo: 1<<uint(n) - 1}
	}
	return Uint128{^uint64(0), 1<<uint(n-64) - 1}
}

// IsZero reports whether no bit is set.
func (a Uint128) IsZero() bool { return a.Lo|a.Hi == 0 }

// Bit reports whether bit i is set.
func (a Uint128) Bit(i int) bool { return a.Shr(i).Lo&1 != 0 }

// And returns a & b.
func (a Uint128) And(b Uint128) Uint128 { return Uint128{a.Lo & b.Lo, a.Hi & b.Hi} }

// AndNot returns a &^ b.
func (a Uint128) AndNot(b Uint128) Uint128 { return Uint128{a.Lo &^ b.Lo, a.Hi &^ b.Hi} }

// Or returns a | b.
func (a Uint128) Or(b Uint128) Uint128 { return Uint128{a.Lo | b.Lo, a.Hi | b.Hi} }

// Xor returns a ^ b.
func (a Uint128) Xor(b Uint128) Uint128 { return Uint128{a.Lo ^ b.Lo, a.Hi ^ b.Hi} }

// Not returns ^a.
func (a Uint128) Not() Uint128 { return Uint128{^a.Lo, ^a.Hi} }

// Add returns a + b.
func (a Uint128) Add(b Uint128) Uint128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Uint128{lo, a.Hi + b.Hi + carry}
}

// Sub returns a - b.
func (a Uint128) Sub(b Uint128) Uint128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Uint128{lo, a.Hi - b.Hi - borrow}
}

// Mul returns a * b.
func (a Uint128) Mul(b Uint128) Uint128 {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Uint128{lo, hi + a.Lo*b.Hi + a.Hi*b.Lo}
}

// Shl returns a << n, which is 0 from n = 128 on.
func (a Uint128) Shl(n int) Uint128 {
	s := uint(n)
	return Uint128{a.Lo << s, a.Hi<<s | a.Lo>>(64-s) | a.Lo<<(s-64)}
}

// Shr returns a >> n, shifting in zeros.
func (a Uint128) Shr(n int) Uint128 {
	s := uint(n)
	return Uint128{a.Lo>>s | a.Hi<<(64-s) | a.Hi>>(s-64), a.Hi >> s}
}

// Less reports whether a < b, unsigned.
func (a Uint128) Less(b Uint128) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Trunc keeps the low n bits.
func (a Uint128) Trunc(n int) Uint128 { return a.And(Ones(n)) }

// SignExtend copies bit n-1 into all higher bits.
func (a Uint128) SignExtend(n int) Uint128 {
	if spare := uint(64 - n); spare < 64 {
		low := int64(a.Lo<<spare) >> spare
		return Uint128{uint64(low), uint64(low >> 63)}
	}
	if a.Bit(n - 1) {
		return a.Or(Ones(n).Not())
	}
	return a.Trunc(n)
}

// Len returns the position of the highest set bit plus one.
func (a Uint128) Len() int {
	if a.Hi != 0 {
		return 64 + bits.Len64(a.Hi)
	}
	return bits.Len64(a.Lo)
}

// TrailingZeros returns the position of the lowest set bit, or 128.
func (a Uint128) TrailingZeros() int {
	if a.Lo != 0 {
		return bits.TrailingZeros64(a.Lo)
	}
	return 64 + bits.TrailingZeros64(a.Hi)
}

// String returns a in hexadecimal, with a 0x prefix.
func (a Uint128) String() string {
	if a.Hi == 0 {
		return fmt.Sprintf("%#x", a.Lo)
	}
	return fmt.Sprintf("%#x%016x", a.Hi, a.Lo)
}
