package field

import (
	"context"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/search"
)

// An Update takes an update from one call to the next. It repairs a table, or builds
// a new one if that is less work. Either takes in further changes as it goes, and the
// table changes only at the very end.
type Update struct {
	fieldRepair
	table *Table
	stage updateStage

	named  []graph.End // that the work does not yet allow for
	behind bool        // there may be such, or edits
	known  bool        // every edit since the cursor is in the log
	cursor uint64

	flood     *search.Flood // of a new table
	triedFill bool
}

// NewUpdate takes a search that has begun as that of the table did.
func NewUpdate(s *search.Search, table *Table, index fieldIndex, until []graph.End) *Update {
	return &Update{fieldRepair: fieldRepair{search: s, index: index, until: until}, table: table, behind: true}
}

// KnowChangesSince says that the table was true at a cursor of the log, but for the nodes that will be named.
func (u *Update) KnowChangesSince(cursor uint64) {
	u.known = true
	u.cursor = cursor
}

// FallBehind says that the graph has changed since the last call.
func (u *Update) FallBehind() { u.behind = true }

// Name gives a node whose edges have changed in a way that the log does not show.
func (u *Update) Name(id int32) { u.named = append(u.named, graph.End{ID: id}) }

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

// Advance does all the work, unless ctx ends first. It returns the table, which may be a new one.
func (u *Update) Advance(ctx context.Context) (*Table, error) {
	for u.stage != updated {
		err := ctx.Err()
		if err == nil {
			err = u.step(ctx)
		}
		switch {
		case u.search.Edited():
			return nil, fault.ErrChanged
		case err == search.ErrFallBack:
			u.stage = reopening
		case err != nil:
			return nil, err
		}
	}
	return u.table, nil
}

// step does a little of the current stage, or moves on to the next.
func (u *Update) step(ctx context.Context) error {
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
func (u *Update) allowForChanges() {
	u.behind = false
	u.named = nil
	u.KnowChangesSince(u.search.EditsSeen)
}

// takeInChanges gives the repair the nodes that the latest changes touch. Its error is
// ErrFallBack if those are unknown or too many.
func (u *Update) takeInChanges(ctx context.Context) error {
	s := u.search
	named := u.named
	var edits []editlog.Edit
	known := u.known
	if known && s.Log != nil {
		edits, known = s.Log.Since(u.cursor)
	}
	switch {
	case !known:
		return search.ErrFallBack
	case u.stage == unbegun && len(edits) == 0 && len(named) == 0:
		u.stage = updated
		return nil
	case u.stage == unbegun && len(u.until) > 0: // any change may move where such a field stops
		return search.ErrFallBack
	}
	err := s.Plan(ctx)
	switch {
	case err != nil:
	case u.stage == unbegun:
		err = u.beginRepair(ctx, u.table)
	case s.Policy.TiesByLength && !s.Tree.TiesByLength: // the work so far has no lengths
		err = search.ErrFallBack
	case u.stage != repairing:
		err = u.takeOver(u.flood)
	}
	if err != nil {
		return err
	}
	u.stage = repairing
	u.allowForChanges()
	return u.listChanges(edits, named)
}

func (u *Update) reopen(ctx context.Context) (err error) {
	u.search.Tree.ResetMeter()
	u.flood, err = u.search.OpenFlood(ctx, u.until, false)
	if err != nil {
		return err
	}
	u.allowForChanges()
	u.stage = rebuilding
	return nil
}

func (u *Update) rebuild(ctx context.Context) (err error) {
	u.extent, err = u.flood.Run(ctx)
	if err == nil {
		u.stage = refilling
	}
	return err
}

// refill replaces the table with the nodes of the tree's trail.
func (u *Update) refill(ctx context.Context, radius float64) error {
	if u.triedFill { // it cannot be taken up halfway, so it must not be stopped for ever
		ctx = context.Background()
	}
	u.triedFill = true
	table, err := fill(ctx, u.search, u.index, u.extent, radius)
	if err != nil {
		return err
	}
	u.table = table
	u.stage = updated
	return nil
}

func (u *Update) refillFromRepair(ctx context.Context) error {
	tree := &u.search.Tree
	radius := min(u.radius(), math.MaxFloat64)
	tree.Trail = tree.Trail[:0]
	for _, id := range u.changed.Members {
		if tree.Records[id].G <= radius {
			tree.Trail = container.Push(tree.Trail, id)
		}
	}
	if u.isOverLimit(len(tree.Trail)) {
		return search.ErrFallBack
	}
	return u.refill(ctx, radius)
}
