package astar

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
)

// This file saves and loads grids and prepared networks. docs/formats.md
// describes both formats, which later releases must go on reading.

var (
	gridFrame     = frame{name: "astargrd", version: 1, what: "saved grid"}
	preparedFrame = frame{name: "astarcch", version: 1, what: "prepared network"}
)

// longestStoredRun bounds the cells of a run, so that a few bytes cannot stand
// for a vast grid.
const longestStoredRun = 1 << 12

// MarshalBinary returns the grid's size, move rule, costs and edges, and a
// view's Size or Radius, in a form that is the same on every platform and that
// later releases will read. A view with any other rule cannot be saved.
func (g *Grid) MarshalBinary() ([]byte, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	t := g.terrain()
	v := cmp.Or(g.view(), &view{})
	if v.rules != nil {
		return nil, errors.New("astar: a view cannot save its Cost function; save the grid that it was made from")
	}
	if v.rulesSteps() {
		return nil, errors.New("astar: a view cannot save its Step function; save the grid that it was made from")
	}
	if v.shape.hasMargin() {
		return nil, errors.New("astar: a view cannot save its Margin; save the grid that it was made from")
	}
	if err := v.shape.checkOn(t.moves); err != nil { // a load may have changed the moves
		return nil, err
	}
	unitSize := min(max(v.shape.size, 1), math.MaxInt32)
	data := gridFrame.begin()
	data = appendVarints(data, int(t.moves), t.width, t.height, unitSize)
	data = appendCost(data, v.shape.radius)
	data = appendStoredCells(data, t)
	data = appendStoredEdges(data, t)
	return seal(data), nil
}

// appendStoredCells appends the palette of distinct costs, and then the cells as
// runs of one cost.
func appendStoredCells(data []byte, t *terrain) []byte {
	var palette, runs []byte
	indexOf := map[float64]int{}
	addRun := func(cost float64, length int) {
		index, known := indexOf[cost]
		if !known {
			index = len(indexOf)
			indexOf[cost] = index
			palette = appendCost(palette, cost)
		}
		runs = appendRun(runs, index, length)
	}

	var runCost float64
	runLength := 0
	eachCell(t.bounds(), func(p Point) {
		cost := t.costs[t.id(p)]
		costChanges := runLength > 0 && cost != runCost
		if costChanges || runLength == longestStoredRun {
			addRun(runCost, runLength)
			runLength = 0
		}
		runCost = cost
		runLength++
	})
	addRun(runCost, runLength)

	data = appendVarints(data, len(indexOf))
	data = append(data, palette...)
	return append(data, runs...)
}

// appendRun appends a run of cells whose cost has some index in the palette.
// The low bit of the first number says whether a length follows.
func appendRun(data []byte, index, length int) []byte {
	if length == 1 {
		return appendVarints(data, 2*index)
	}
	return appendVarints(data, 2*index+1, length-2)
}

// appendStoredEdges appends the number of edges, and then the ends and cost of each.
func appendStoredEdges(data []byte, t *terrain) []byte {
	if t.edges == nil {
		return appendVarints(data, 0)
	}
	cells := cellNumbering(t.bounds())
	var edges []byte
	count := 0
	for _, from := range t.edges.cellsWithEdges() {
		for _, a := range t.edges.out[from] {
			edges = appendVarints(edges, int(cells.find(t.point(from))), int(cells.find(t.point(a.to))))
			edges = appendCost(edges, a.cost)
			count++
		}
	}
	data = appendVarints(data, count)
	return append(data, edges...)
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
		// Views hold the level by its address, so load into it.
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
	width := r.number(math.MaxInt32, "the width")
	height := r.number(math.MaxInt32, "the height")
	var unit Rules
	unit.Size = r.number(math.MaxInt32, "the unit's size")
	unit.Radius = r.cost()
	if err := cmp.Or(r.err, checkGrid(width, height, moves)); err != nil {
		return nil, err
	}
	palette := r.palette()

	// Check everything before making room for the cells, and then read the runs again.
	runs := *r
	cellsLeft := width * height
	for cellsLeft > 0 && r.err == nil {
		_, length := r.run(len(palette))
		cellsLeft -= length
	}
	edges := r.edges(width * height)
	if err := r.finish(); err != nil {
		return nil, err
	}
	if cellsLeft != 0 {
		return nil, errDamaged
	}

	var index, length int
	g, err := loadGrid(width, height, moves, func(Point) float64 {
		if length == 0 {
			index, length = runs.run(len(palette))
		}
		length--
		return palette[index]
	})
	if err != nil {
		return nil, err
	}
	cell := func(number int) Point { return Pt(number%width, number/width) }
	for _, e := range edges {
		if err := g.SetEdge(cell(e.from), cell(e.to), e.cost); err != nil {
			return nil, err
		}
	}
	return g.With(unit)
}

// palette reads the distinct costs of a grid's cells.
func (r *bodyReader) palette() []float64 {
	count := r.number(len(r.rest)/storedCostSize, "the number of costs")
	palette := make([]float64, count)
	for i := range palette {
		palette[i] = r.cost()
	}
	return palette
}

// run reads what appendRun wrote.
func (r *bodyReader) run(paletteSize int) (index, length int) {
	code := r.number(2*paletteSize-1, "a cell's cost")
	if code%2 == 0 {
		return code / 2, 1
	}
	return code / 2, 2 + r.number(longestStoredRun-2, "a run of cells")
}

// A storedEdge is an edge of a saved grid, with its ends as y·width + x.
type storedEdge struct {
	from, to int
	cost     float64
}

// edges reads what appendStoredEdges wrote, for a grid of so many cells.
func (r *bodyReader) edges(cells int) []storedEdge {
	const leastEdgeSize = 2 + storedCostSize
	count := r.number(len(r.rest)/leastEdgeSize, "the number of edges")
	edges := make([]storedEdge, count)
	for i := range edges {
		edges[i].from = r.number(cells-1, "an edge")
		edges[i].to = r.number(cells-1, "an edge")
		edges[i].cost = r.cost()
	}
	return edges
}

// WritePrepared saves the slow part of [Network.Prepare], for
// [Network.ReadPrepared]. It holds neither nodes nor costs, takes 4 bytes a
// node, and is in a form that is the same on every platform and that later
// releases will read.
func (n *Network[N]) WritePrepared(w io.Writer) error {
	if n != n.base() {
		return n.checkOwn("WritePrepared")
	}
	if !n.Prepared() {
		return errors.New("astar: the network is not prepared; call Prepare")
	}
	if w == nil {
		return errors.New("astar: the writer is nil")
	}
	data := n.preparedHeader()
	order := n.prepared.nodeAt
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

// preparedHeader returns all that comes before the order: the start of the frame,
// and what tells this network's nodes and edges from another's.
func (n *Network[N]) preparedHeader() []byte {
	ends := make([]byte, 0, 8*len(n.edges))
	for _, e := range n.edges {
		ends = binary.LittleEndian.AppendUint64(ends, uint64(e.from)|uint64(e.to)<<32)
	}
	header := preparedFrame.begin()
	header = binary.LittleEndian.AppendUint32(header, uint32(n.size()))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(n.edges)))
	return binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(ends))
}

// ReadPrepared prepares n from what [Network.WritePrepared] wrote, in a fraction
// of the time. First add the same nodes and edges in the same order; their
// costs may differ. It reads no more than was written.
//
// Data that is truncated, damaged, of a later version or from another network
// is refused with its cause, and n is left as it was.
func (n *Network[N]) ReadPrepared(r io.Reader) error {
	if err := n.checkOwn("ReadPrepared"); err != nil {
		return err
	}
	if r == nil {
		return errors.New("astar: the reader is nil")
	}
	order, err := n.readOrder(r)
	if endedEarly(err) {
		err = errTruncated
	}
	if err != nil {
		return preparedFrame.fault(err)
	}
	if err := n.buildHierarchy(checkpoint{}, order); err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

// endedEarly reports whether a read failed only because the data ran out.
func endedEarly(err error) bool { return err == io.EOF || err == io.ErrUnexpectedEOF }

// readOrder reads and checks what WritePrepared wrote, and returns the nodes by rank.
func (n *Network[N]) readOrder(r io.Reader) ([]int32, error) {
	want := n.preparedHeader()
	data := make([]byte, len(want)+4*n.size()+crc32.Size)
	header, rest := data[:len(want)], data[len(want):]

	// Data of another format or version is named as that, even if it is short.
	got, readErr := io.ReadFull(r, header)
	if err := preparedFrame.checkStart(header[:got]); err != nil && err != errTruncated {
		return nil, err
	}
	if readErr != nil {
		return nil, readErr
	}
	if !bytes.Equal(header, want) {
		return nil, n.otherNetworkError(header)
	}

	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, err
	}
	if _, err := preparedFrame.open(data); err != nil {
		return nil, err
	}
	return decodeOrder(rest, n.size())
}

// otherNetworkError describes a header that is not this network's.
func (n *Network[N]) otherNetworkError(header []byte) error {
	counts := header[len(preparedFrame.begin()):]
	nodes := binary.LittleEndian.Uint32(counts)
	edges := binary.LittleEndian.Uint32(counts[4:])
	return fmt.Errorf("the data is damaged or from another network: "+
		"its %d nodes and %d edges are not this one's %d and %d, in the same order",
		nodes, edges, n.size(), len(n.edges))
}

// decodeOrder reads a permutation of so many nodes.
func decodeOrder(data []byte, nodes int) ([]int32, error) {
	order := make([]int32, nodes)
	seen := make([]bool, nodes)
	for rank := range order {
		id := binary.LittleEndian.Uint32(data[4*rank:])
		if id >= uint32(nodes) || seen[id] {
			return nil, fmt.Errorf("%w: it does not rank each node once", errDamaged)
		}
		order[rank] = int32(id)
		seen[id] = true
	}
	return order, nil
}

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
