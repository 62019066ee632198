package mir

import (
	"math/big"

	"github.com/memfuzz/memfuzz/ir"
)

// signedValue returns the integer that bits are in two's complement of the given width.
func signedValue(bits ir.Uint128, width int) *big.Int {
	n := new(big.Int).SetUint64(bits.Hi)
	n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(bits.Lo))
	if width > 0 && n.Bit(width-1) != 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n
}
