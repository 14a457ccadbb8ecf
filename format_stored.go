package astar

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"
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

var gridFrame = frame{"astargrd", 1, "saved grid"}

// longestStoredRun bounds the cells of a run, so that a few bytes cannot stand
// for a vast grid.
const longestStoredRun = 1 << 12

// MarshalBinary returns the grid's size, move rule, costs and edges, and a
// view's Size or Radius, in a form that is the same on every platform and that
// later releases will read. A view with a Cost function cannot be saved.
func (g *Grid) MarshalBinary() ([]byte, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	t, v := g.terrain(), cmp.Or(g.view(), &view{})
	if v.rules != nil {
		return nil, errors.New("astar: a view cannot save its Cost function; save the grid that it was made from")
	}
	var palette, runs []byte
	places, run, previous := map[float64]int{}, 0, 0.0
	endRun := func() {
		place, known := places[previous]
		if !known {
			place, palette = len(places), appendCost(palette, previous)
			places[previous] = place
		}
		// Doubling leaves a bit to say that a length follows.
		if run == 1 {
			runs = binary.AppendUvarint(runs, uint64(2*place))
		} else {
			runs = binary.AppendUvarint(binary.AppendUvarint(runs, uint64(2*place+1)), uint64(run-2))
		}
		run = 0
	}
	eachCell(t.bounds(), func(p Point) {
		cost := t.costs[t.id(p)]
		if run > 0 && cost != previous || run == longestStoredRun {
			endRun()
		}
		run, previous = run+1, cost
	})
	endRun()

	data := gridFrame.begin()
	for _, n := range []int{int(t.moves), t.width, t.height, min(max(v.shape.size, 1), math.MaxInt32)} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	data = binary.AppendUvarint(appendCost(data, v.shape.radius), uint64(len(places)))
	data = append(append(data, palette...), runs...)

	var edges []byte
	count, cells := 0, cellNumbering(t.bounds())
	if t.edges != nil {
		for _, from := range slices.Sorted(maps.Keys(t.edges.out)) {
			for _, a := range t.edges.out[from] {
				edges = binary.AppendUvarint(edges, uint64(cells.find(t.point(from))))
				edges = binary.AppendUvarint(edges, uint64(cells.find(t.point(a.to))))
				edges, count = appendCost(edges, a.cost), count+1
			}
		}
	}
	return seal(append(binary.AppendUvarint(data, uint64(count)), edges...)), nil
}

// UnmarshalBinary loads what [Grid.MarshalBinary] returned. It is an edit of every
// cell: views follow it, landmarks go stale and a paused search ends. The rules
// of g itself become those that were saved.
//
// Data that is truncated, damaged or of a later version is refused with its
// cause, and g is left as it was.
func (g *Grid) UnmarshalBinary(data []byte) error {
	if g == nil {
		return errNilGraph
	}
	loaded, err := readGrid(data)
	if err != nil {
		return gridFrame.fault(err)
	}
	if g.level != nil {
		g.edits().recordEverything()
		loaded.edits().first = g.edits().identity()
		*g.level = *loaded.level
		loaded.level = g.level
	}
	*g = *loaded
	return nil
}

func readGrid(data []byte) (*Grid, error) {
	r, err := gridFrame.open(data)
	if err != nil {
		return nil, err
	}
	moves := Moves(r.number(math.MaxUint8, "the move rule"))
	width, height := r.number(math.MaxInt32, "the width"), r.number(math.MaxInt32, "the height")
	unit := Rules{Size: r.number(math.MaxInt32, "the unit's size"), Radius: r.cost()}
	if err := cmp.Or(r.err, checkGrid(width, height, moves)); err != nil {
		return nil, err
	}
	palette := make([]float64, r.number(len(r.rest)/8, "the number of costs"))
	for i := range palette {
		palette[i] = r.cost()
	}
	readRun := func(r *bodyReader) (place, length int) {
		code := r.number(2*len(palette)-1, "a cell's cost")
		if code%2 == 0 {
			return code / 2, 1
		}
		return code / 2, 2 + r.number(longestStoredRun-2, "a run of cells")
	}

	// Check everything before making room for the cells.
	runs, left := *r, width*height
	for left > 0 && r.err == nil {
		_, length := readRun(r)
		left -= length
	}
	type storedEdge struct {
		from, to int
		cost     float64
	}
	edges := make([]storedEdge, r.number(len(r.rest)/10, "the number of edges"))
	for i := range edges {
		edges[i] = storedEdge{r.number(width*height-1, "an edge"), r.number(width*height-1, "an edge"), r.cost()}
	}
	if err := r.finish(); err != nil || left != 0 {
		return nil, cmp.Or(err, errDamaged)
	}

	place, length := 0, 0
	g, err := loadGrid(width, height, moves, func(Point) float64 {
		if length == 0 {
			place, length = readRun(&runs)
		}
		length--
		return palette[place]
	})
	for _, e := range edges {
		err = cmp.Or(err, g.SetEdge(Pt(e.from%width, e.from/width), Pt(e.to%width, e.to/width), e.cost))
	}
	if err != nil {
		return nil, err
	}
	return g.With(unit)
}

var preparedFrame = frame{"astarcch", 1, "prepared network"}

// WritePrepared saves the slow part of [Network.Prepare], for
// [Network.ReadPrepared]. It holds neither nodes nor costs, takes 4 bytes a
// node, and is in a form that is the same on every platform and that later
// releases will read.
func (n *Network[N]) WritePrepared(w io.Writer) error {
	if !n.Prepared() {
		return errors.New("astar: the network is not prepared; call Prepare")
	} else if w == nil {
		return errors.New("astar: the writer is nil")
	}
	data, order := n.appendIdentity(preparedFrame.begin()), n.prepared.nodeAt
	for rank := range int32(n.size()) {
		id := rank // a node added since has no edges, so may go anywhere
		if int(rank) < len(order) {
			id = order[rank]
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(id))
	}
	if _, err := w.Write(seal(data)); err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

// appendIdentity appends what tells one network's nodes and edges from another's.
func (n *Network[N]) appendIdentity(data []byte) []byte {
	ends := make([]byte, 0, 8*len(n.edges))
	for _, e := range n.edges {
		ends = binary.LittleEndian.AppendUint64(ends, uint64(e.from)|uint64(e.to)<<32)
	}
	for _, word := range [...]uint32{uint32(n.size()), uint32(len(n.edges)), crc32.ChecksumIEEE(ends)} {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// ReadPrepared prepares n from what [Network.WritePrepared] wrote, in a fraction
// of the time. First add the same nodes and edges in the same order; their
// costs may differ. It reads no more than was written.
//
// Data that is truncated, damaged, of a later version or from another network
// is refused with its cause, and n is left as it was.
func (n *Network[N]) ReadPrepared(r io.Reader) error {
	if n == nil {
		return errNilGraph
	} else if r == nil {
		return errors.New("astar: the reader is nil")
	}
	order, err := n.readOrder(r)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = errTruncated
	} else if err == nil {
		err = n.adopt(checkpoint{}, order)
	}
	if err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

func (n *Network[N]) readOrder(r io.Reader) ([]int32, error) {
	header := n.appendIdentity(preparedFrame.begin())
	data := make([]byte, len(header)+4*n.size()+crc32.Size)
	got, err := io.ReadFull(r, data[:len(header)])
	if cause := preparedFrame.checkStart(data[:got]); cause != nil && cause != errTruncated || err != nil {
		if cause == nil || cause == errTruncated {
			cause = err
		}
		return nil, cause
	}
	if counts := data[len(preparedFrame.begin()):]; !bytes.HasPrefix(data, header) {
		return nil, fmt.Errorf("the data is damaged or from another network: its %d nodes and %d edges are not this one's %d and %d, in the same order",
			binary.LittleEndian.Uint32(counts), binary.LittleEndian.Uint32(counts[4:]), n.size(), len(n.edges))
	}
	if _, err := io.ReadFull(r, data[len(header):]); err != nil {
		return nil, err
	}
	if _, err := preparedFrame.open(data); err != nil {
		return nil, err
	}
	order, seen := make([]int32, n.size()), make([]bool, n.size())
	for i := range order {
		id := binary.LittleEndian.Uint32(data[len(header)+4*i:])
		if id >= uint32(len(order)) || seen[id] {
			return nil, fmt.Errorf("%w: it does not rank each node once", errDamaged)
		}
		order[i], seen[id] = int32(id), true
	}
	return order, nil
}
