package astar

import (
	"context"
	"errors"
	"math"
)

// none stands for no node.
const none int32 = -1

// A record is what a search knows about one node.
type record struct {
	g      float64
	parent int32
	mark   uint32 // generation | arrival<<2 | state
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

// beatenBy returns 1 if g beats what the record holds for a search, else 0. It
// does not branch, so that several answers can be packed into a mask.
func (r *record) beatenBy(g float64, generation uint32) int {
	return oneIf(r.mark < generation) | oneIf(g < r.g*(1-tolerance))
}

// frontier is the bookkeeping of A* over numbered nodes, the same for every
// kind of graph. It refers to nothing else, so a driver may hold several.
type frontier struct {
	records    []record
	generation uint32 // a record with a lower mark is left from an earlier search
	queue      queue
	policy
	tally
	expanded, pollAt, pauseAt int

	trail   []int32  // scratch for a list of nodes
	changes []change // made by the current expansion, when tracing
}

// policy is what a plan asks of a frontier.
type policy struct {
	weight                float64
	budget                float64 // most that a path may cost
	maxExpanded, maxNodes int
	spendBudget           bool // open any node within budget, even if the goal is not
	neverReopen           bool
	trackChanges          bool
}

// unlimited is the policy of Dijkstra's algorithm.
var unlimited = policy{weight: 1, budget: math.MaxFloat64, maxExpanded: math.MaxInt, maxNodes: math.MaxInt}

type tally struct {
	reached   int
	cut       int   // nodes now over budget
	lastCut   int32 // names an overflow
	reopened  bool  // a closed node improved, so its children's g may be too high
	anyPruned bool
}

type change struct {
	id       int32
	g, h     float64
	improved bool
}

// reset discards the last search without touching its records.
func (f *frontier) reset(p policy) {
	f.generation += generationStep
	if f.generation == 0 {
		clear(f.records)
		f.generation = generationStep
	}
	f.queue.reset()
	f.policy, f.tally = p, tally{}
}

// allow pauses the frontier after so many more expansions.
func (f *frontier) allow(expansions int) {
	f.pollAt, f.pauseAt = f.expanded, f.expanded+min(expansions, math.MaxInt-f.expanded)
}

const pollInterval = 256 // expansions between looks at the context

// These end a driver's loop, and never reach the user.
var (
	errPaused    = errors.New("paused")
	errExhausted = errors.New("no open nodes")
)

// takeBest removes the open node of least f, unless it is time to stop.
func (f *frontier) takeBest(ctx context.Context) (int32, error) {
	if f.expanded >= f.pollAt || f.reached > f.maxNodes {
		if err := f.poll(ctx); err != nil {
			return none, err
		}
	}
	if id := f.queue.pop(f.records); id != none {
		return id, nil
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
	}
	f.pollAt = min(f.expanded+pollInterval, f.pauseAt)
	return nil
}

// close counts an expansion of a node, if the limit allows one.
func (f *frontier) close(id int32) error {
	if f.expanded >= f.maxExpanded {
		return f.outOfExpansions()
	}
	f.expanded++
	f.records[id].mark |= closed
	return nil
}

func (f *frontier) outOfExpansions() error { return limitReached("MaxExpanded", f.maxExpanded) }

// reserve makes room for the nodes numbered below size.
func (f *frontier) reserve(size int) {
	f.records = extend(f.records, size)
	f.queue.heap.reserve(size)
}

// improves reports whether g beats the best known way to a node.
func (f *frontier) improves(id int32, g float64) bool {
	return f.records[id].beatenBy(g, f.generation) != 0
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

// passThrough records a better way to a node that the caller expands at once.
func (f *frontier) passThrough(id, parent int32, g float64) {
	r := &f.records[id]
	if r.mark >= f.generation && r.state() == overBudget {
		f.cut--
	}
	f.reached += oneIf(r.mark < f.generation)
	*r = record{g, parent, f.generation | closed}
}
