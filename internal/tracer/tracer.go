// Package tracer records what real machine code does, and plays a second thread, through a QEMU plugin.
// The plugin is LLVM IR for a 64-bit host, so building it takes no C compiler.
package tracer

import (
	"bufio"
	"bytes"
	_ "embed" // for the plugin's source
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/oracle"
)

//go:embed plugin.ll
var source string

// A record's description is the logarithm of its size, with these flags and its Kind.
const (
	isStore         = 1 << 8
	sameInstruction = 1 << 9
	kindShift       = 10
	recordSize      = 20
)

// The versions of QEMU's plugin interface that the plugin is right for. Version 7, of QEMU 11.1,
// gives the translation callback other arguments.
const (
	FirstVersion = 1
	LastVersion  = 6
)

// Supports reports whether the plugin may claim a version of the interface.
func Supports(version int) bool { return FirstVersion <= version && version <= LastVersion }

// Source returns the plugin's module for a version of the interface that it supports.
// The plugin writes to proc.ExtraDescriptor.
func Source(version int) []byte {
	var text bytes.Buffer
	err := template.Must(template.New("plugin").Parse(source)).Execute(&text, map[string]int{
		"Version": version, "File": proc.ExtraDescriptor, "Buffer": 5 << 14, "Store": isStore, "Same": sameInstruction,
		"Block": int(Block) << kindShift, "Stack": int(Stack) << kindShift, "Struck": int(Struck) << kindShift,
		"Before": flipsBefore, "After": flipsAfter, "Flipped": oracle.StruckBits, "Briefing": driver.Briefing,
		"Begin": driver.MarkBegin, "Follow": driver.MarkFollow, "End": driver.MarkEnd,
		"DataStart": driver.DataStart, "DataSize": driver.DataEnd - driver.DataStart,
	})
	if err != nil {
		panic("tracer: " + err.Error())
	}
	return text.Bytes()
}

var refusal = regexp.MustCompile(`supports only (?:a minimum version of|up to version) (\d+)`)

// WantedVersion returns the version that QEMU asked for in refusing a plugin, or 0.
func WantedVersion(stderr []byte) int {
	match := refusal.FindSubmatch(stderr)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}

// Flags returns QEMU's flags for tracing the code from an address on.
// With strikes, each traced call must have the Briefing of one.
func Flags(plugin string, from uint64, strikes bool) []string {
	arguments := fmt.Sprintf("%s,from=%d", strings.ReplaceAll(plugin, ",", ",,"), from)
	if strikes {
		arguments += ",strikes=on"
	}
	return []string{"-plugin", arguments}
}

// Kind says what a Piece tells of. A call that is only traced has none but the first.
type Kind uint8

// The kinds of piece.
const (
	Data   Kind = iota // an access to an object, a variable or the driver's mailbox
	Stack              // any other access; its Address means nothing
	Block              // the instructions from Instruction to Address are about to run
	Struck             // the strike takes place at this execution of Instruction
)

// Piece is one record, mostly an access as QEMU reports it. An instruction may make several.
type Piece struct {
	Kind                 Kind
	Address, Instruction uint64
	Size                 int
	Store                bool
	// Continues tells whether the same execution of the instruction made the piece before.
	Continues bool
	// Stored starts with the bytes of a store of Data.
	Stored [8]byte
}

// MaxAccesses bounds the trace of one call, and with it the memory that judging it takes.
const MaxAccesses = 1 << 22

// The reasons for which a call has no trace.
var (
	ErrTooLong  = errors.New("it is too long")
	ErrCutShort = errors.New("it is cut short, as by a full disk")
)

// Reader reads what the plugin wrote, a call at a time.
type Reader struct {
	input   *bufio.Reader
	records []byte
}

// NewReader returns a reader of the plugin's output.
func NewReader(output io.Reader) *Reader { return &Reader{input: bufio.NewReaderSize(output, 64<<10)} }

// Next returns the records of the next traced call that ended. They are valid until it is called again.
// After ErrTooLong, the calls that follow can still be read.
func (r *Reader) Next() ([]byte, error) {
	r.records = r.records[:0]
	for count := 0; ; count++ {
		record, err := r.input.Peek(recordSize)
		if err != nil {
			return nil, ErrCutShort
		}
		isEnd := binary.NativeEndian.Uint32(record) == 0
		if !isEnd && count < MaxAccesses {
			r.records = append(r.records, record...)
		}
		_, _ = r.input.Discard(recordSize) // Peek has seen these bytes
		switch {
		case isEnd && count > MaxAccesses:
			return nil, ErrTooLong
		case isEnd:
			return r.records, nil
		}
	}
}

// AppendPieces decodes the records of one call.
func AppendPieces(pieces []Piece, records []byte) []Piece {
	for ; len(records) > 0; records = records[recordSize:] {
		description := binary.NativeEndian.Uint32(records[8:])
		pieces = append(pieces, Piece{
			Kind:        Kind(description >> kindShift),
			Address:     uint64(binary.NativeEndian.Uint32(records)),
			Instruction: uint64(binary.NativeEndian.Uint32(records[4:])),
			Size:        1 << uint8(description),
			Store:       description&isStore != 0,
			Continues:   description&sameInstruction != 0,
			Stored:      [8]byte(records[12:]),
		})
	}
	return pieces
}
