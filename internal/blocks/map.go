package blocks

import (
	"image"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file keeps what is known of each block, and forgets what an edit touches.

// A block is a square of cells with this side. Within one, cells are numbered row by row.
const (
	side  = threshold.BlockSide
	cells = side * side
)

// A blockMap holds the blocks of a terrain that searches have needed. What it holds never
// changes and depends only on the terrain, so goroutines share it with no lock, and it does
// not matter which of them works a block out.
type blockMap struct {
	terrain *grid.Terrain
	across  int // blocks in a row
	blocks  []block

	// A view's tolls follow the costs of the bare grid, even where its own stay the same.
	edits, bareEdits editlog.Lazy
}

type block struct {
	parts atomic.Pointer[partition]
	links atomic.Pointer[linkList]
}

func mapOf(t *grid.Terrain) *blockMap { return grid.Attached(t, newBlockMap) }

func newBlockMap(t *grid.Terrain) *blockMap {
	across := (t.Width + side - 1) / side
	down := (t.Height + side - 1) / side
	return &blockMap{terrain: t, across: across, blocks: make([]block, across*down)}
}

// locate returns the block of a cell, and its number within that.
func (m *blockMap) locate(id int32) (block int32, cell uint8) {
	p := m.terrain.Point(id)
	x, y := uint(p.X), uint(p.Y)
	return int32(y/side*uint(m.across) + x/side), uint8(y%side*side + x%side)
}

// areaOf returns the cells of a block.
func (m *blockMap) areaOf(block int32) image.Rectangle {
	corner := image.Pt(int(block)%m.across, int(block)/m.across).Mul(side)
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(side, side))}.Intersect(m.terrain.Bounds())
}

// eachBlockIn visits the blocks that overlap an area.
func (m *blockMap) eachBlockIn(area image.Rectangle, visit func(block int32)) {
	area = area.Intersect(m.terrain.Bounds())
	for y := area.Min.Y / side; y*side < area.Max.Y; y++ {
		for x := area.Min.X / side; x*side < area.Max.X; x++ {
			visit(int32(y*m.across + x))
		}
	}
}

// update forgets what the edits have put out of date.
func (m *blockMap) update() {
	// Neither can fail.
	_ = m.edits.Need(task.Checkpoint{}, m.terrain.Log, m)
	if bare := m.terrain.Bare(); bare != m.terrain {
		_ = m.bareEdits.Need(task.Checkpoint{}, bare.Log, m)
	}
}

func (m *blockMap) Restart() {
	for i := range m.blocks {
		m.blocks[i].parts.Store(nil)
		m.blocks[i].links.Store(nil)
	}
}

func (m *blockMap) Follow(edits []editlog.Edit) bool {
	for _, e := range edits {
		m.forgetAround(e.Node)
		if e.Detail != e.Node {
			m.forgetAround(e.Detail)
		}
	}
	return true
}

func (m *blockMap) Advance() (bool, error) { return true, nil }

// forgetAround forgets the blocks whose steps may depend on a cell. A diagonal depends on those beside it.
func (m *blockMap) forgetAround(id int32) {
	m.eachBlockIn(grid.CellRect(m.terrain.Point(id)).Inset(-1), m.forget)
	m.forgetLinksInto(id) // whose portal may have been closed, and so have had no need of this block
}

// forget drops the parts of a block, and all the links that lead to them.
func (m *blockMap) forget(block int32) {
	m.blocks[block].links.Store(nil)
	if known := m.blocks[block].parts.Swap(nil); known == nil {
		return
	}
	area := m.areaOf(block)
	m.eachBlockIn(area.Inset(-1), func(neighbour int32) { m.blocks[neighbour].links.Store(nil) })
	if m.terrain.HasEdges() {
		grid.EachCell(area, func(p image.Point) { m.forgetLinksInto(m.terrain.ID(p)) })
	}
}

func (m *blockMap) forgetLinksInto(id int32) {
	for _, edge := range m.terrain.OpenEdgesInto(id) {
		block, _ := m.locate(edge.To)
		m.blocks[block].links.Store(nil)
	}
}

// CloneFor shares the blocks that are known.
func (m *blockMap) CloneFor(t *grid.Terrain) grid.Attachment {
	m.update()
	clone := newBlockMap(t)
	clone.edits.MarkCurrent(t.Log)
	// Links come first, since a search on another goroutine stores the parts that they lead to before them.
	for i := range m.blocks {
		clone.blocks[i].links.Store(m.blocks[i].links.Load())
	}
	for i := range m.blocks {
		clone.blocks[i].parts.Store(m.blocks[i].parts.Load())
	}
	return clone
}
