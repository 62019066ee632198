package corpus

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Outcome is the stored form of an oracle.Outcome, which is free to change while this is not.
type Outcome struct {
	// Result holds each word of the returned value in 16 bytes, the most significant first.
	Result []Data   `json:"result,omitempty"`
	Memory []Object `json:"memory,omitempty"`
	Trace  []Access `json:"trace,omitempty"`
}

// Data is bytes of which some bits may be unknown. Where Unknown has a bit set, that bit is undef
// if Bytes has it clear, and poison if Bytes has it set. Unknown is empty if every bit is known.
type Data struct {
	Bytes   Hex `json:"bytes"`
	Unknown Hex `json:"unknown,omitempty"`
}

// UnknownAt returns the bits of the i'th byte that are undef or poison.
func (d Data) UnknownAt(i int) byte {
	if i >= len(d.Unknown) {
		return 0
	}
	return d.Unknown[i]
}

// Object is the final state of an input's object or of a global.
type Object struct {
	Name    string `json:"name"` // "m0", "@g"
	Address uint64 `json:"address"`
	Data
}

// Access is one entry of a trace.
type Access struct {
	Address  uint64 `json:"address"`
	Size     int    `json:"size"`
	Read     bool   `json:"read,omitempty"`
	Write    bool   `json:"write,omitempty"`
	Volatile bool   `json:"volatile,omitempty"`
	Ordering string `json:"ordering,omitempty"` // as in IR
	Text     string `json:"text"`               // the same in words
}

// Hex is bytes that are stored as hexadecimal digits.
type Hex []byte

// MarshalText implements encoding.TextMarshaler.
func (h Hex) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func recordOutcome(o *oracle.Outcome) *Outcome {
	if o == nil {
		return nil
	}
	record := &Outcome{}
	for _, word := range o.Result {
		record.Result = append(record.Result, recordData(wordBytes(word.Bits), wordBytes(word.Unknown)))
	}
	for _, object := range o.Memory {
		record.Memory = append(record.Memory, Object{object.Name, object.Address, recordData(object.Bytes, object.Unknown)})
	}
	for _, a := range o.Trace {
		access := Access{Address: a.Address, Size: a.Size, Read: a.Read, Write: a.Write, Volatile: a.Volatile, Text: o.Describe(a)}
		if a.Ordering != ir.NotAtomic {
			access.Ordering = a.Ordering.String()
		}
		record.Trace = append(record.Trace, access)
	}
	return record
}

func recordData(bytes, unknown []byte) Data {
	if !slices.ContainsFunc(unknown, func(b byte) bool { return b != 0 }) {
		unknown = nil
	}
	return Data{slices.Clone(bytes), slices.Clone(unknown)}
}

func wordBytes(w ir.Uint128) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, w.Hi), w.Lo)
}
