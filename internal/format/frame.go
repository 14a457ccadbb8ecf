package format

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/astar/astar/internal/fault"
)

// A frame is what both formats put round their body: an 8-byte name and a version
// byte before it, and the CRC-32 (IEEE) of all that after it, little-endian.
type frame struct {
	name    string
	version byte
	what    string // for errors
}

// begin returns the bytes that come before the body.
func (f frame) begin() []byte { return append([]byte(f.name), f.version) }

// seal ends a frame with its checksum.
func seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func (f frame) fault(cause error) error { return fmt.Errorf("astar: %s: %w", f.what, cause) }

// checkStart checks the name and the version.
func (f frame) checkStart(data []byte) error {
	n := len(f.name)
	name := string(data[:min(n, len(data))])
	switch {
	case !strings.HasPrefix(f.name, name):
		return fmt.Errorf("the data is of another format, or damaged: it does not start with %q", f.name)
	case len(data) <= n:
		return errTruncated
	case data[n] > f.version:
		return fmt.Errorf("the data is of version %d, but this release reads only up to version %d", data[n], f.version)
	case data[n] == 0:
		return errDamaged
	}
	return nil
}

// open returns a reader of the body, if the frame is sound.
func (f frame) open(data []byte) (*bodyReader, error) {
	if err := f.checkStart(data); err != nil {
		return nil, err
	}
	first := len(f.name) + 1
	end := len(data) - crc32.Size
	if end < first {
		return nil, errTruncated
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the data is truncated or damaged: its checksum does not match")
	}
	return &bodyReader{rest: data[first:end]}, nil
}

var (
	errTruncated = errors.New("the data is truncated")
	errDamaged   = errors.New("the data is damaged")
)

func appendVarints(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

// storedCostSize is the bytes of a cost, which is stored as a float64.
const storedCostSize = 8

func appendCost(data []byte, cost float64) []byte {
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(cost))
}

// A bodyReader reads the body of a frame. After its first error it reads only
// zeros, so a caller may check once, at the end.
type bodyReader struct {
	rest []byte
	err  error
}

// number reads a varint, which must be at most limit.
func (r *bodyReader) number(limit int, what string) int {
	if r.err != nil {
		return 0
	}
	n, size := binary.Uvarint(r.rest)
	if size == 0 {
		r.err = errTruncated
		return 0
	}
	if overflows := size < 0; overflows || limit < 0 || n > uint64(limit) {
		r.err = fmt.Errorf("%w: %s is out of range, or too large", errDamaged, what)
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// cost reads a cost, which must not be negative or NaN.
func (r *bodyReader) cost() float64 {
	if r.err != nil {
		return 0
	}
	if len(r.rest) < storedCostSize {
		r.err = errTruncated
		return 0
	}
	cost := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	r.rest = r.rest[storedCostSize:]
	if !(cost >= 0) {
		r.err = fmt.Errorf("%w: it holds a cost of %v", fault.ErrInvalidCost, cost)
	}
	return math.Abs(cost) // not -0
}

// finish returns the first error, or one for bytes left over.
func (r *bodyReader) finish() error {
	if r.err == nil && len(r.rest) > 0 {
		return fmt.Errorf("%w: %d bytes are left over", errDamaged, len(r.rest))
	}
	return r.err
}
