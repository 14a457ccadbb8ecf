package astar

import (
	"errors"
	"fmt"
)

// This file says what a search asks of each kind of graph. A space numbers the
// graph's nodes and estimates them; an engine is one way to expand them.

// Query describes a search with several starts, several goals or a test for
// the goal. Set Starts, and either Goals or IsGoal.
type Query[N comparable] struct {
	Starts []N

	// Goals may be many; the search is guided towards the nearest. On a
	// Grid, a goal on a wall is ignored unless all are.
	Goals []N

	// IsGoal accepts any node as a goal. As there is no node for the Searcher's
	// heuristic to aim at, Estimate guides the search instead. It must never
	// exceed the cost to the nearest accepted node; nil means zero.
	IsGoal   func(N) bool
	Estimate func(N) float64

	// StartCosts and GoalCosts, if set, hold what it costs to set out from each
	// of Starts and to finish at each of Goals, such as the rest of a road from
	// a position partway along it. They count in the Cost of the path.
	StartCosts, GoalCosts []float64
}

// costAt reads a list of start or goal costs, which may be empty for all zero.
func costAt(costs []float64, i int) float64 {
	if len(costs) == 0 {
		return 0
	}
	return max(costs[i], 0) // not -0
}

// A request is what one search was asked. Spaces only read it.
type request[N comparable] struct {
	Query[N]
	guide    guide[N]
	bound    float64 // most that a path may cost; +Inf is no limit
	closest  bool
	backward bool // against the edges, from the goals
	watched  bool // each expansion is shown to the caller, so none may be in vain
}

// startRole says what the user calls the nodes that the search starts from.
func (r *request[N]) startRole() string {
	if r.backward {
		return "goal"
	}
	return "start"
}

// ends are the starts and goals of a search, numbered.
type ends struct {
	starts, goals []end
	hopeless      error // why no goal can be reached, if that is known
}

// firstStart returns none if every start costs +Inf.
func (e *ends) firstStart() int32 {
	if len(e.starts) == 0 {
		return none
	}
	return e.starts[0].id
}

// stoppedBy returns the error of a search that something has cut short.
func (e *ends) stoppedBy(stop error) error {
	switch {
	case !errors.Is(e.hopeless, ErrBlocked):
		return stop
	case errors.Is(e.hopeless, ErrLimit) && errors.Is(stop, ErrLimit):
		return e.hopeless
	}
	return fmt.Errorf("%w; %w", e.hopeless, stop)
}

// A space presents one kind of graph to a search as numbered nodes.
type space[N comparable] interface {
	// locate numbers a node; role says what the node is, for the error.
	locate(n N, role string) (int32, error)
	node(id int32) N
	// lasting returns the nodes by number, if those are hashed and outlive a search.
	lasting() []N
	// size bounds the numbers given out so far.
	size() int

	// screen makes the quick checks on the ends, once they are numbered.
	screen() error
	// survey does the slow part of set-up. It may be stopped and called again.
	survey(c checkpoint) (traits, error)
	// aimNetwork is the part of that which a heuristic needs.
	aimNetwork(c checkpoint) error
	// dropCutOff drops the nodes that are plainly out of reach of the starts.
	dropCutOff(c checkpoint, nodes []end) ([]end, error)
	// engine returns the one that a plan names, ready to work on a tree.
	engine(c checkpoint, p *plan, tree *searchTree) (engine[N], error)

	// appendArcs appends the open edges from a node or, if backward, into it. It is
	// for a driver that relaxes them itself.
	appendArcs(dst []arc, id int32, backward bool) ([]arc, error)
	estimate(id int32) estimate
	// remoteness is the measure that Closest minimises, if the space has one.
	remoteness(id int32) float64
	hasRemoteness() bool
	// fault returns the first bad value that a callback has given.
	fault() error

	// release lets go of the caller's data.
	release()
}

// traits are what the choice of an engine needs to know about a graph and the ends on it.
type traits struct {
	basic      engineKind // the engine that is always right
	prepared   bool
	reversible bool // and worth searching from both ends
	timed      bool

	// On a grid:
	jumpable    bool
	dynamic     bool    // a rule must be asked about each cell or step
	unequalTies bool    // paths of equal cost may differ in length
	wholeSums   bool    // every g is a whole number that a float holds exactly
	noisyBelow  float64 // see policy
	checkAt     int     // if not 0, the goals may be out of reach: check after so many expansions
}

// An engineKind names a way to find the successors of a node.
type engineKind uint8

const (
	ownEdges       engineKind = iota // ask the user's graph
	cellByCell                       // step to each neighbouring cell
	jumpPoints                       // jump point search
	nodeByNode                       // step along each edge of a network
	followingRoads                   // pass through a network's nodes that offer no choice
	fromBothEnds                     // grow a second tree from the goals, with ownEdges or followingRoads
	byHierarchy                      // read the answer off a prepared network's hierarchy
)

// A plan is how a request will be answered.
type plan struct {
	engine       engineKind
	unguided     bool // do without the heuristic, except where it closes a node
	scoutsFor    int  // if not 0, the expansions after which to turn to another engine
	byPotentials bool // a hierarchy gives the estimates
	fastPaths    bool // one path is wanted, by any means
	policy       policy
}

// errFallBack says that a fast path could not settle the matter, so that the
// basic engine must. It never reaches the user.
var errFallBack = errors.New("fall back")

// errOutOfReach says that a check in mid-search has found every goal cut off. It
// never reaches the user.
var errOutOfReach = errors.New("out of reach")

// An engine expands the nodes of a space.
type engine[N comparable] interface {
	expander
	// path turns a chain of parents, start first, into nodes, and adds each
	// step in turn to the cost of the start.
	path(tree *searchTree, trail []int32) ([]N, float64, error)
}

// A solver is a space that may be able to answer with no search tree.
type solver[N comparable] interface {
	// solve gives an error of the package's own if it cannot.
	solve(c checkpoint) (Path[N], error)
}

// A matrixSolver likewise gives the cost from each start to each goal.
type matrixSolver interface {
	solveAll(c checkpoint, costs [][]float64) error
}

// A vagueSpace has nodes that count as being at other goals than themselves, as a pose
// with no heading does.
type vagueSpace interface {
	// alike returns the range of the other nodes that count as a node, and that it counts as.
	alike(id int32) (first, end int32)
}

// nodesOf lists the nodes of a trail in a new slice.
func nodesOf[N comparable](s space[N], trail []int32) []N {
	nodes := make([]N, len(trail))
	for i, id := range trail {
		nodes[i] = s.node(id)
	}
	return nodes
}
