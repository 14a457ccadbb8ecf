package astar

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// A record is what a search knows about one node.
type record struct {
	g      float64
	parent int32
	mark   uint32 // generation | arrival<<stateBits | state
}

const (
	open       = iota
	closed     // expanded
	overBudget // left out of the queue by MaxCost, or by overflow
	pruned     // left out of the queue by an estimate of +Inf

	stateBits      = 2
	generationStep = 1 << (stateBits + 4)
)

func (r *record) state() uint32      { return r.mark & 3 }
func (r *record) arrival() direction { return direction(r.mark >> stateBits & 15) }

// frontier is the bookkeeping of A* over numbered nodes, the same for every
// kind of graph. It refers to nothing else, so a driver may hold several.
type frontier struct {
	records    []record
	carries    []uint32 // by node: the high half of its way's carry
	lengths    []uint32 // by node, if tiesByGround
	generation uint32   // a record with a lower mark is left from an earlier search
	queue      queue
	policy
	tally
	meter
	pollAt int

	trail   []int32  // scratch for a list of nodes
	changes []change // made by the current expansion, when tracing
}

// policy is what a plan asks of a frontier.
type policy struct {
	weight                float64
	budget                float64 // most that a path may cost, with room for drift
	maxExpanded, maxNodes int
	checkAt               int     // expansions after which to stop with errCheckpoint
	pollEvery             int     // expansions between looks at the context
	noisyBelow            float64 // ways cheaper than this are equal if within noise
	spendBudget           bool    // open any node within budget, even if the goal is not
	tiesByLength          bool    // of equal ways, keep the shorter
	uncarried             bool    // ways take so few additions that they cannot drift far
	unguided, unindexed   bool
	neverReopen           bool
	trackChanges          bool
}

// unlimited is the policy of Dijkstra's algorithm.
var unlimited = policy{
	weight: 1, budget: math.MaxFloat64, maxExpanded: math.MaxInt, maxNodes: math.MaxInt, checkAt: math.MaxInt, pollEvery: 256, unguided: true,
}

type tally struct {
	reached   int
	cut       int   // nodes now over budget
	lastCut   int32 // names an overflow
	anyPruned bool
	unsettled bool // a sum was rounded or a node reopened, so g may not be the plain sum along a path
}

type change struct {
	id       int32
	g, h     float64
	improved bool
}

// reset discards the last search without touching its records, and makes room
// for the nodes numbered below size.
func (f *frontier) reset(p policy, size int) {
	f.generation += generationStep
	if f.generation == 0 {
		clear(f.records)
		f.generation = generationStep
	}
	f.queue.reset(!p.unindexed, p.unguided)
	f.policy, f.tally = p, tally{}
	f.reserve(size)
}

// cover makes room for any nodes that are new.
func (f *frontier) cover(size int) {
	if size > len(f.records) {
		f.reserve(size)
	}
}

func (f *frontier) reserve(size int) {
	f.records, f.carries = extend(f.records, size), extend(f.carries, size)
	if f.tiesByLength {
		f.lengths = extend(f.lengths, size)
	}
	if !f.unindexed {
		f.queue.heap.reserve(len(f.records))
	}
}

func (f *frontier) seen(id int32) bool { return f.records[id].mark >= f.generation }

// wayTo returns the best known way to a node that has been seen.
func (f *frontier) wayTo(id int32) label {
	w := label{g: f.records[id].g, tag: anyDirection}
	if !f.uncarried {
		w.carry = math.Float64frombits(uint64(f.carries[id]) << 32)
	}
	if f.tiesByLength {
		w.length = f.lengths[id]
	}
	return w
}

// improves reports whether g beats the best known way to a node.
func (f *frontier) improves(id int32, g float64) bool {
	r := &f.records[id]
	return oneIf(r.mark < f.generation)|oneIf(g < r.g) != 0
}

// betters is improves for a grid, where a way may tie and yet be shorter.
func (f *frontier) betters(id int32, w label) bool {
	r := &f.records[id]
	if r.mark < f.generation {
		return true
	}
	gain, slack := orderedBits(r.g)-orderedBits(w.g), noise*int64(oneIf(w.g < f.noisyBelow))
	return gain > slack || gain >= -slack && f.tiesByLength && w.length < f.lengths[id]
}

func (f *frontier) store(id, parent int32, w label) {
	f.records[id] = record{w.g, parent, f.generation | uint32(w.tag)<<stateBits}
	if !f.uncarried {
		f.carries[id] = uint32(math.Float64bits(w.carry) >> 32)
	}
	if f.tiesByLength {
		f.lengths[id] = w.length
	}
}

// passThrough records a better way to a node that the caller expands at once.
// It counts against no limit, as guided search might never have come there.
func (f *frontier) passThrough(id, parent int32, w label) {
	if r := &f.records[id]; r.mark >= f.generation && r.state() == overBudget {
		f.cut--
	}
	// The carry is spared its cache miss, as no way will be resumed from here.
	f.records[id] = record{w.g, parent, f.generation | uint32(w.tag)<<stateBits | closed}
	if f.tiesByLength {
		f.lengths[id] = w.length
	}
}

// shutOut keeps a node whose f is over budget from opening, where that is right.
func (f *frontier) shutOut(id int32, h float64) bool {
	switch r := &f.records[id]; {
	case h == infinity:
		r.mark |= pruned
		f.anyPruned = true
	case !f.spendBudget || r.g > f.budget:
		r.mark |= overBudget
		f.cut, f.lastCut = f.cut+1, id
	default:
		return false
	}
	return true
}

// overflowed reports whether a node was left out because its cost is too great to hold.
func (f *frontier) overflowed() bool { return f.cut > 0 && f.budget == math.MaxFloat64 }

// tie orders nodes of equal f. The one nearer the goal goes first, so that the
// search follows one of many equal paths to its end.
func (f *frontier) tie(w label, h estimate) uint32 {
	if f.tiesByLength {
		return w.length + h.length
	}
	return uint32(orderedBits(h.cost) >> 32)
}

// These end a driver's loop, and never reach the user.
var (
	errCheckpoint = errors.New("checkpoint")
	errSpent      = fmt.Errorf("%w: MaxExpanded", ErrLimit) // reported with its value
	errExhausted  = errors.New("no open nodes")
)

// allow pauses the frontier after so many more expansions.
func (f *frontier) allow(expansions int) {
	f.pollAt, f.pauseAt = f.expanded, f.expanded+min(expansions, math.MaxInt-f.expanded)
}

// takeBest removes the open node of least f, unless it is time to stop.
func (f *frontier) takeBest(ctx context.Context) (int32, error) {
	if f.expanded >= f.pollAt || f.reached > f.maxNodes {
		if err := f.poll(ctx); err != nil {
			return none, err
		}
	}
	if top := f.queue.pop(f.records); top.item != none {
		return top.item, nil
	}
	return none, errExhausted
}

func (f *frontier) poll(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case f.expanded >= f.pauseAt:
		return errPaused
	case f.reached > f.maxNodes:
		return limitReached("MaxNodes", f.maxNodes)
	case f.expanded >= f.checkAt:
		return errCheckpoint
	}
	f.pollAt = min(f.expanded+f.pollEvery, f.pauseAt, f.checkAt)
	return nil
}

// close counts an expansion of a node, if the limit allows one.
func (f *frontier) close(id int32) error {
	if f.expanded >= f.maxExpanded {
		return errSpent
	}
	f.expanded++
	f.records[id].mark |= closed
	return nil
}

// distance returns the cost of the best known way to a node, or +Inf.
func (f *frontier) distance(id int32) float64 {
	if r := &f.records[id]; r.mark >= f.generation {
		return r.g
	}
	return infinity
}

func (f *frontier) depth(id int32) (steps int) {
	for ; id != none; id = f.records[id].parent {
		steps++
	}
	return steps
}

func (f *frontier) settled(id int32) bool { return f.seen(id) && f.records[id].state() == closed }
