package astar

import "math"

// Throughout the package, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.

// tolerance is the relative gap below which two costs count as equal.
const tolerance = 0x1p-37

// none stands for no node.
const none int32 = -1

var infinity = math.Inf(1)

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

	generationStep = 1 << 6
)

func (r *record) state() uint32      { return r.mark & 3 }
func (r *record) arrival() direction { return direction(r.mark >> 2 & 15) }

// beatenBy returns 1 if g beats what the record holds for a search, else 0. It
// does not branch, so that several answers can be packed into a mask.
func (r *record) beatenBy(g float64, generation uint32) int {
	return oneIf(r.mark < generation) | oneIf(g < r.g*(1-tolerance))
}

// frontier is the bookkeeping of A* over numbered nodes, the same for every
// kind of graph.
type frontier struct {
	records    []record
	generation uint32 // a record with a lower mark is left from an earlier search
	queue      queue
	policy
	tally
	changes []change // made by the current expansion, when tracing
}

type policy struct {
	weight       float64
	budget       float64 // most that a path may cost
	spendBudget  bool    // open any node within budget, even if the goal is not
	neverReopen  bool
	trackChanges bool
}

type tally struct {
	reached      int
	cut          int   // nodes now over budget
	lastCut      int32 // names an overflow
	closedBetter bool  // a closed node improved, so its children's g may be too high
	anyPruned    bool
}

type change struct {
	id       int32
	g, h     float64
	improved bool
}

// forget discards the last search without touching its records.
func (f *frontier) forget() {
	f.generation += generationStep
	if f.generation == 0 {
		clear(f.records)
		f.generation = generationStep
	}
	f.queue.reset()
	f.tally = tally{}
}

// reserve makes room for the nodes numbered below size.
func (f *frontier) reserve(size int) {
	f.records = extend(f.records, size)
	f.queue.heap.slots = extend(f.queue.heap.slots, size)
}

// improves reports whether g beats the best known way to a node.
func (f *frontier) improves(id int32, g float64) bool {
	return f.records[id].beatenBy(g, f.generation) != 0
}

// relax records a better way to a node and queues it.
func (f *frontier) relax(id, parent int32, arrival direction, g, h float64) {
	r := &f.records[id]
	priority := g + float64(f.weight*h)
	known := r.mark >= f.generation
	f.reached += oneIf(!known)
	if known && r.state() != open {
		switch r.state() {
		case overBudget:
			f.cut--
			known = false
		case closed:
			if f.neverReopen {
				return
			}
			f.closedBetter = true
			// The latest turn that keeps Weight's bound; most never come.
			priority = f.weight * (g + h)
		}
	}
	*r = record{g, parent, f.generation | uint32(arrival)<<2}
	if g+h > f.budget {
		if h == infinity {
			r.mark |= pruned
			f.anyPruned = true
			return
		}
		if !f.spendBudget || g > f.budget {
			r.mark |= overBudget
			f.cut++
			f.lastCut = id
			return
		}
	}
	if f.trackChanges {
		f.changes = append(f.changes, change{id, g, h, known})
	}
	f.queue.push(id, priority, h)
}

// passThrough records a better way to a node that the caller expands at once.
func (f *frontier) passThrough(id, parent int32, g float64) {
	r := &f.records[id]
	if r.mark >= f.generation && r.state() == overBudget {
		f.cut--
	}
	f.reached += oneIf(r.mark < f.generation)
	*r = record{g, parent, f.generation | closed}
}
