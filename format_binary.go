package astar

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
)

// Both stored formats are a frame: an 8-byte name, a version byte, a body, and
// the CRC-32 (IEEE) of all that, little-endian. docs/formats.md has the bodies.
type frame struct {
	name    string
	version byte
	what    string // for errors
}

func (f frame) begin() []byte { return append([]byte(f.name), f.version) }

func seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func (f frame) fault(cause error) error { return fmt.Errorf("astar: %s: %w", f.what, cause) }

// checkStart checks the name and the version.
func (f frame) checkStart(data []byte) error {
	switch n := len(f.name); {
	case !strings.HasPrefix(f.name, string(data[:min(n, len(data))])):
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
	first, end := len(f.name)+1, len(data)-crc32.Size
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

// A bodyReader yields zeros after its first error.
type bodyReader struct {
	rest []byte
	err  error
}

// number reads a varint, which must be at most limit.
func (r *bodyReader) number(limit int, what string) int {
	n, size := binary.Uvarint(r.rest)
	if r.err == nil && size == 0 {
		r.err = errTruncated
	} else if r.err == nil && (size < 0 || limit < 0 || n > uint64(limit)) {
		r.err = fmt.Errorf("%w: %s is out of range, or too large", errDamaged, what)
	}
	if r.err != nil {
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func appendCost(data []byte, cost float64) []byte {
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(cost))
}

func (r *bodyReader) cost() float64 {
	if r.err != nil || len(r.rest) < 8 {
		r.err = cmp.Or(r.err, errTruncated)
		return 0
	}
	cost := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	if r.rest = r.rest[8:]; !(cost >= 0) {
		r.err = fmt.Errorf("%w: it holds a cost of %v", ErrInvalidCost, cost)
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
