package astar

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
)

// This file takes an update of a field from one call to the next. It repairs the field
// (field_repair.go) from the nodes that the changes touch (field_changes.go), or builds
// a new one if that is less work. Either takes in further changes as it goes.

// Update brings the field up to date with its graph. Afterwards it has the same costs
// as a new field, apart from rounding, though it may choose another of several equally
// cheap paths. The time is proportional to the number of nodes whose costs change. A
// field made with Until is built anew.
//
// A [Grid] or [Network] knows its own edits, so pass no nodes for those. Other changes
// cannot be seen, and must be passed as changed. For a Cost rule that now answers
// otherwise, pass the cells concerned. For a Step rule, or a graph of your own, pass
// at least one end of each step or edge that has changed. Cells off the grid are passed
// over. A graph of your own must be [Reversible]. If it embeds a Grid or Network, pass
// the nodes that you edit too, or else the field is built anew.
//
// The errors are those of a new field, such as [ErrBlocked] for an origin that is now
// a wall. They leave the field as it was, and the changes for the next call. If ctx
// ends, call Update again and it carries on, whatever has changed in between. So a field
// catches up as long as the calls allow more work than the changes make.
//
// Update needs exclusive access to the field, but only reads the graph. It does not
// call Trace.
func (f *Field[N]) Update(ctx context.Context, changed ...N) error {
	if f == nil || f.table.numbering == nil {
		return errors.New("astar: the field is nil or was not made by a Searcher")
	}
	f.named = append(f.named, changed...)
	switch {
	case ctx == nil:
		return errNilContext
	case f.update != nil && f.update.search.busy:
		return errors.New("astar: a field was updated from a callback of its own Update")
	}
	defer f.dropUpdateUnlessPaused()
	if err := f.readyUpdate(); err != nil {
		return f.spoil(err)
	}
	u := f.update
	if err := u.checkNamed(); err != nil {
		return err
	}
	switch err := u.advance(ctx); {
	case err != nil && err == ctx.Err():
		u.search.busy = false
		return err
	case err != nil:
		return f.spoil(err)
	}
	f.named = slices.Clone(f.named[len(u.named):]) // any that a callback has passed
	f.spoiled = false
	f.log = u.search.log
	f.cursor = u.search.editsSeen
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

func (f *Field[N]) dropUpdate() {
	f.searcher.release()
	f.searcher.last = nil // so that a field keeps no scratch memory alive
	f.update = nil
}

func (f *Field[N]) dropUpdateUnlessPaused() {
	if f.update != nil && f.update.search.busy {
		f.dropUpdate()
	}
}

// readyUpdate does the quick part of set-up, for a new update or one that was cut short.
func (f *Field[N]) readyUpdate() error {
	if f.update == nil {
		return f.beginUpdate()
	}
	u := f.update
	u.search.busy = true
	if _, log, _ := inspect(f.searcher.Graph); log != u.search.log { // a load has replaced every cell
		f.dropUpdate()
		return f.beginUpdate()
	}
	if !u.search.edited() && len(u.named) == len(f.named) {
		return nil
	}
	u.behind = true
	return u.search.catchUp()
}

func (f *Field[N]) beginUpdate() error {
	search, err := f.searcher.acquire(context.Background())
	if err != nil {
		return err
	}
	f.update = &fieldUpdate[N]{field: f, cursor: f.cursor, behind: true}
	f.update.search = search
	_, reversible := f.searcher.Graph.(Reversible[N])
	if search.stored != nil {
		reversible = search.stored.reversible()
	}
	if !reversible {
		return errors.New("astar: Update needs a graph that can be walked backward: a Grid, a Network or a Reversible one")
	}
	return search.beginDijkstra(f.query)
}

// A fieldUpdate is an Update under way. It changes the field only at the very end.
type fieldUpdate[N comparable] struct {
	fieldRepair[N]
	field *Field[N]
	stage updateStage

	named  []end  // the field's, numbered
	behind bool   // there are changes that the work does not yet allow for
	listed int    // of the named, so many are allowed for
	cursor uint64 // and the edits up to here

	visitor   *dijkstraVisitor // of a new field
	triedFill bool
}

type updateStage uint8

const (
	unbegun   updateStage = iota
	repairing             // the field, or a new one whose graph changed while it was built

	// If that is too much work:
	reopening
	rebuilding
	refilling

	updated
)

// checkNamed numbers the nodes that are newly named. It drops those that the graph
// cannot have, and returns the error of the first.
func (u *fieldUpdate[N]) checkNamed() (first error) {
	f := u.field
	space := u.search.space
	plane, onGrid := space.(interface{ isOffTheGrid(n N) bool })
	unchecked := f.named[len(u.named):]
	var kept []N
	for _, n := range unchecked {
		if onGrid && plane.isOffTheGrid(n) {
			continue
		}
		id, err := space.locate(n, "changed node")
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		kept = append(kept, n)
		u.named = append(u.named, end{id: id})
	}
	f.named = append(f.named[:len(f.named)-len(unchecked)], kept...)
	return first
}

func (s *gridSpace) isOffTheGrid(p Point) bool { return !p.In(s.t.bounds()) }
func (s *poseSpace) isOffTheGrid(p Pose) bool  { return s.cells.isOffTheGrid(p.Cell) }

// advance does all the work, unless ctx ends first.
func (u *fieldUpdate[N]) advance(ctx context.Context) error {
	for u.stage != updated {
		err := ctx.Err()
		if err == nil {
			err = u.step(ctx)
		}
		switch {
		case u.search.edited():
			return ErrChanged
		case err == errFallBack:
			u.stage = reopening
		case err != nil:
			return err
		}
	}
	return nil
}

// step does a little of the current stage, or moves on to the next.
func (u *fieldUpdate[N]) step(ctx context.Context) error {
	switch {
	case u.stage == reopening:
		return u.reopen(ctx)
	case u.behind:
		return u.takeInChanges(ctx)
	case u.stage == rebuilding:
		return u.rebuild(ctx)
	case u.stage == refilling:
		return u.refill(ctx, math.MaxFloat64)
	}
	done, err := u.repairSome(ctx)
	switch {
	case !done:
		return err
	case u.base == nil:
		return u.refillFromRepair(ctx)
	}
	if err := u.commit(); err != nil {
		return err
	}
	u.stage = updated
	return nil
}

// allowForChanges notes that the work now allows for every change so far.
func (u *fieldUpdate[N]) allowForChanges() {
	u.behind = false
	u.listed = len(u.named)
	u.cursor = u.search.editsSeen
}

// takeInChanges gives the repair the nodes that the latest changes touch. Its error is
// errFallBack if those are unknown or too many.
func (u *fieldUpdate[N]) takeInChanges(ctx context.Context) error {
	f := u.field
	s := u.search
	named := u.named[u.listed:]
	var edits []edit
	known := u.stage != unbegun || !f.spoiled && s.log == f.log
	if known && s.log != nil {
		edits, known = s.log.since(u.cursor)
	}
	switch {
	case !known:
		return errFallBack
	case u.stage == unbegun && len(edits) == 0 && len(named) == 0:
		u.stage = updated
		return nil
	case u.stage == unbegun && len(f.query.Until) > 0: // any change may move where such a field stops
		return errFallBack
	}
	err := s.makePlan(ctx)
	switch {
	case err != nil:
	case u.stage == unbegun:
		err = u.beginRepair(ctx, &f.table)
	case s.plan.policy.tiesByLength && !s.tree.tiesByLength: // the work so far has no lengths
		err = errFallBack
	case u.stage != repairing:
		err = u.takeOverSearch(u.visitor, f.query.Until)
	}
	if err != nil {
		return err
	}
	u.stage = repairing
	u.allowForChanges()
	return u.listChanges(edits, named)
}

func (u *fieldUpdate[N]) reopen(ctx context.Context) (err error) {
	u.search.tree.resetMeter()
	u.visitor, err = u.search.openField(ctx, u.field.query)
	if err != nil {
		return err
	}
	u.allowForChanges()
	u.stage = rebuilding
	return nil
}

func (u *fieldUpdate[N]) rebuild(ctx context.Context) (err error) {
	u.extent, err = u.search.runDijkstra(ctx, u.visitor)
	if err == nil {
		u.stage = refilling
	}
	return err
}

// refill replaces the field's table with the nodes of the tree's trail.
func (u *fieldUpdate[N]) refill(ctx context.Context, radius float64) error {
	if u.triedFill { // it cannot be taken up halfway, so it must not be stopped for ever
		ctx = context.Background()
	}
	u.triedFill = true
	var table fieldTable[N]
	if err := table.fill(ctx, u.search.space, &u.search.tree, u.extent, radius); err != nil {
		return err
	}
	table.detach()
	u.field.table = table
	u.stage = updated
	return nil
}

func (u *fieldUpdate[N]) refillFromRepair(ctx context.Context) error {
	tree := &u.search.tree
	radius := min(u.radius(), math.MaxFloat64)
	tree.trail = tree.trail[:0]
	for _, id := range u.changed.members {
		if tree.records[id].g <= radius {
			tree.trail = push(tree.trail, id)
		}
	}
	if u.isOverLimit(len(tree.trail)) {
		return errFallBack
	}
	return u.refill(ctx, radius)
}
