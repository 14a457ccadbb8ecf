package astar

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/field"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// Field holds the cheapest cost between some origins and every node within a bound of
// them. It serves as a movement range, an isochrone, or a flow field that steers any
// number of units.
//
// It is a snapshot: later edits do not change it until you call [Field.Update]. Its
// size is that of the area it covers, and any number of goroutines may read it. A nil
// Field is empty.
type Field[N comparable] struct {
	table   *field.Table
	nodes   fieldNodes[N]
	sorting sync.Once
	order   []int32 // cheapest first, once All has asked

	// What it was made from.
	searcher Searcher[N]
	query    FieldQuery[N] // whose MaxCost is the bound, even if 0
	log      *editlog.Log  // or nil
	cursor   uint64

	named   []N  // changes that are not yet in the table
	checked int  // of those, so many have been given to the update
	spoiled bool // an Update has failed, so not all changes are known
	update  *field.Update
}

// FieldQuery describes a field for [Searcher.Field].
type FieldQuery[N comparable] struct {
	Origins []N

	// OriginCosts, if set, holds the cost at which each origin starts, 0 or more. If one
	// origin can be reached from another for less than that, it counts as an ordinary
	// node.
	OriginCosts []float64

	// Toward measures from every node to the origins, as [Searcher.FieldTo] does.
	Toward bool

	// MaxCost leaves out the nodes that cost more; 0 is no limit.
	MaxCost float64

	// Until, if set, stops the search as soon as the field covers all of these nodes. If
	// one is out of reach, the search runs to its end. Nodes that cost just as much as the
	// dearest of them may or may not be covered.
	Until []N
}

// FieldFrom runs Dijkstra's algorithm from the starts, and returns the cost of
// reaching every node that costs at most bound: a movement range, or an isochrone.
// Pass +Inf for no bound; 0 really is zero.
//
// Plain, MaxExpanded, MaxNodes and Trace apply; the other settings concern a goal and
// do not. If a limit or ctx cuts the work short, there is no field.
func (s *Searcher[N]) FieldFrom(ctx context.Context, bound float64, starts ...N) (*Field[N], error) {
	return s.keepField(ctx, FieldQuery[N]{Origins: starts, MaxCost: bound})
}

// FieldTo returns a flow field: the cost from every node to the nearest of the goals,
// and the next step to take. Its bound and settings are those of [Searcher.FieldFrom].
// The two give different costs on a weighted grid, since a step pays for the cell that
// it enters.
//
// A goal on a wall is ignored, unless all are. The graph must be a [Grid], a [Network]
// or [Reversible].
func (s *Searcher[N]) FieldTo(ctx context.Context, bound float64, goals ...N) (*Field[N], error) {
	return s.keepField(ctx, FieldQuery[N]{Origins: goals, Toward: true, MaxCost: bound})
}

// Field is the general form of [Searcher.FieldFrom] and [Searcher.FieldTo]. It can
// also give each origin a cost, and stop at given nodes.
func (s *Searcher[N]) Field(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	if q.MaxCost == 0 {
		q.MaxCost = num.Inf
	}
	return s.keepField(ctx, q)
}

// keepField builds a field that outlasts edits, and can follow them.
func (s *Searcher[N]) keepField(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	own := q
	own.Origins = append([]N(nil), q.Origins...)
	own.OriginCosts = append([]float64(nil), q.OriginCosts...)
	own.Until = append([]N(nil), q.Until...)
	f, err := s.buildField(ctx, own)
	if err != nil {
		return nil, err
	}
	f.nodes.detach()
	return f, nil
}

// buildField builds a field that may be read until its graph is edited.
func (s *Searcher[N]) buildField(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	c, err := s.acquireForField(ctx, q)
	if err != nil {
		return nil, err
	}
	defer s.release()
	until, err := beginField(c, q)
	if err != nil {
		return nil, err
	}
	f := &Field[N]{query: q, log: c.log, cursor: c.core.EditsSeen}
	f.searcher = Searcher[N]{Graph: c.graph, Plain: c.core.Plain, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes}
	f.nodes.session = c
	f.table, err = field.Build(ctx, &c.core, until, &f.nodes)
	if err != nil {
		return nil, err
	}
	f.nodes.adoptPending()
	f.nodes.session = nil
	return f, nil
}

func (s *Searcher[N]) acquireForField(ctx context.Context, q FieldQuery[N]) (*session[N], error) {
	if q.Toward {
		return s.acquireFor(ctx, "FieldTo")
	}
	return s.acquireFor(ctx, "")
}

// beginField checks a query and begins its search. It returns the nodes at which the field stops.
func beginField[N comparable](c *session[N], q FieldQuery[N]) (until []graph.End, err error) {
	c.query = Query[N]{Starts: q.Origins, StartCosts: q.OriginCosts}
	c.core.Bound = q.MaxCost
	c.core.Backward = q.Toward
	switch {
	case !(q.MaxCost >= 0):
		return nil, fmt.Errorf("astar: the bound of a field is %v; it must be 0 or more", q.MaxCost)
	case len(q.Origins) == 0:
		return nil, errors.New("astar: the field has no " + c.core.StartRole() + "s")
	case q.Toward && !c.isReversible():
		return nil, errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
	}
	if err := checkEndCosts("OriginCosts", q.OriginCosts, q.Origins); err != nil {
		return nil, err
	}
	if err := c.begin(); err != nil {
		return nil, err
	}
	return c.locateAll(nil, q.Until, nil, "node")
}

// find returns the index of the cheapest covered node that counts as being at n, or none.
func (f *Field[N]) find(n N) int32 {
	if f == nil || f.table == nil {
		return graph.None
	}
	return f.nodes.cheapestAt(n, f.table, f.table.IfCovered(f.nodes.Find(n)))
}

// Cost returns the cost between n and the nearest origin, or +Inf if n is not
// in the field.
func (f *Field[N]) Cost(n N) float64 {
	if i := f.find(n); i != graph.None {
		return f.table.Costs[i]
	}
	return num.Inf
}

// Next returns the neighbour of n that is one step nearer an origin: where a
// unit goes next in a field from FieldTo, and where it came from in one from
// FieldFrom. At an origin or outside the field it returns n and false.
func (f *Field[N]) Next(n N) (next N, ok bool) {
	if i := f.find(n); i != graph.None && f.table.Next[i] != graph.None {
		return f.nodes.Node(f.table.Next[i]), true
	}
	return n, false
}

// Path returns the cheapest path between n and an origin, in the direction of
// travel. For a node outside the field, the error is [ErrLimit] if the bound
// left any node out, and [ErrNoPath] if not.
func (f *Field[N]) Path(n N) (Path[N], error) {
	i := f.find(n)
	switch {
	case i != graph.None:
	case f == nil || f.table == nil || f.table.Extent == search.WholeGraph:
		return Path[N]{}, ErrNoPath
	case f.table.Extent == search.ToTheBound:
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's bound of %v", ErrLimit, n, f.query.MaxCost)
	default:
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's reach, as it stopped early", ErrLimit, n)
	}
	indexes := f.table.PathFrom(i, !f.query.Toward)
	path := Path[N]{Nodes: make([]N, len(indexes)), Cost: f.table.Costs[i]}
	for k, index := range indexes {
		path.Nodes[k] = f.nodes.Node(index)
	}
	return path, nil
}

// All yields every node in the field with its cost, cheapest first.
func (f *Field[N]) All() iter.Seq2[N, float64] {
	return func(yield func(N, float64) bool) {
		if f == nil || f.table == nil {
			return
		}
		f.sorting.Do(func() { f.order = f.table.CheapestFirst() })
		// An Update in the loop may replace these.
		table := f.table
		nodes := f.nodes
		for _, i := range f.order {
			n := nodes.Node(i)
			if nodes.cheapestAt(n, table, i) == i && !yield(n, table.Costs[i]) {
				return
			}
		}
	}
}

// Update brings the field up to date with its graph. Afterwards it has the same costs
// as a new field, apart from rounding, though it may choose another of several equally
// cheap paths. The time is proportional to the number of nodes whose costs change. A
// field made with Until is built anew.
//
// A [Grid] or [Network] knows its own edits, so pass no nodes for those. Other changes
// cannot be seen, and must be passed as changed. For a Cost rule that now answers
// otherwise, pass the cells concerned. For a Step rule, a network's rule or a graph of
// your own, pass at least one end of each step or edge that has changed. Cells off the
// grid are passed over. A graph of your own must be [Reversible]. If it embeds a Grid or
// Network, pass the nodes that you edit too, or else the field is built anew.
//
// The errors are those of a new field, such as [ErrBlocked] for an origin that is now
// a wall. They leave the field as it was, and the changes for the next call. If ctx
// ends, call Update again and it carries on, whatever has changed in between. So a field
// catches up as long as the calls allow more work than the changes make.
//
// Update needs exclusive access to the field, but only reads the graph. It does not
// call Trace.
func (f *Field[N]) Update(ctx context.Context, changed ...N) error {
	if f == nil || f.table == nil {
		return errors.New("astar: the field is nil or was not made by a Searcher")
	}
	f.named = append(f.named, changed...)
	switch c := f.searcher.session; {
	case ctx == nil:
		return errNilContext
	case c != nil && c.lease.Busy:
		return errors.New("astar: a field was updated from a callback of its own Update")
	}
	defer f.dropUpdateUnlessPaused()
	if err := f.readyUpdate(); err != nil {
		return f.spoil(err)
	}
	if err := f.checkNamed(); err != nil {
		return err
	}
	c := f.searcher.session
	table, err := f.update.Advance(ctx)
	switch {
	case err != nil && err == ctx.Err():
		c.lease.Busy = false
		return err
	case err != nil:
		return f.spoil(err)
	case table != f.table:
		f.table = table
		f.nodes.adoptPending()
		f.nodes.detach()
	}
	f.named = append([]N(nil), f.named[f.checked:]...) // any that a callback has passed
	f.spoiled = false
	f.log = c.log
	f.cursor = c.core.EditsSeen
	f.sorting = sync.Once{}
	f.order = nil
	return nil
}

// spoil notes that the next update must build a new field.
func (f *Field[N]) spoil(err error) error {
	f.named = nil
	f.spoiled = true
	return err
}

func (f *Field[N]) dropUpdateUnlessPaused() {
	if c := f.searcher.session; c == nil || !c.lease.Busy {
		return
	}
	f.searcher.release()
	f.searcher.last = nil // so that a field keeps no scratch memory alive
	f.nodes.session = nil
	f.nodes.pending = nil
	f.update = nil
	f.checked = 0
}

// readyUpdate does the quick part of set-up, for a new update or one that was cut short.
func (f *Field[N]) readyUpdate() error {
	c := f.searcher.session
	if c == nil {
		return f.beginUpdate()
	}
	c.lease.Busy = true
	if _, log, _ := inspect(c.graph); log != c.log { // a load has replaced every cell
		f.dropUpdateUnlessPaused()
		return f.beginUpdate()
	}
	if !c.core.Edited() && f.checked == len(f.named) {
		return nil
	}
	f.update.FallBehind()
	if err := c.bind(); err != nil {
		return err
	}
	if err := c.locateEnds(); err != nil {
		return err
	}
	return c.core.Screen()
}

func (f *Field[N]) beginUpdate() error {
	c, err := f.searcher.acquireForField(context.Background(), f.query)
	if err != nil {
		return err
	}
	if !c.isReversible() {
		return errors.New("astar: Update needs a graph that can be walked backward: a Grid, a Network or a Reversible one")
	}
	until, err := beginField(c, f.query)
	if err != nil {
		return err
	}
	f.nodes.session = c
	f.update = field.NewUpdate(&c.core, f.table, &f.nodes, until)
	if !f.spoiled && c.log == f.log {
		f.update.KnowChangesSince(f.cursor)
	}
	return nil
}

// checkNamed gives the update the nodes that are newly named. It drops those that the graph
// cannot have, and returns the error of the first.
func (f *Field[N]) checkNamed() (first error) {
	source := f.searcher.session.nodes
	plane, onGrid := source.(cellSource[N])
	kept := f.named[:f.checked]
	for _, n := range f.named[f.checked:] {
		if onGrid && plane.isOffTheGrid(n) {
			continue
		}
		id, err := source.locate(n, "changed node")
		if err == nil {
			kept = append(kept, n)
			f.update.Name(id)
		} else if first == nil {
			first = err
		}
	}
	f.named = kept
	f.checked = len(kept)
	return first
}
