package astar

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
)

// This file repairs a field after edits, by the method of Ramalingam and Reps. The
// nodes whose paths have got dearer lose their costs. Dijkstra's algorithm then
// starts from the nodes about those and about the edits, and goes on only where it
// improves on the field.

// Update brings the field up to date with its graph. Afterwards it has the same costs
// as a new field, apart from rounding, though it may choose another of several equally
// cheap paths. The time is proportional to the number of nodes whose costs change. A
// field made with Until is built anew.
//
// A [Grid] or [Network] knows its own edits, so pass no nodes for those. Other changes
// cannot be seen, and must be passed as changed. For a Cost rule that now answers
// otherwise, pass the cells concerned. For a Step rule, or a graph of your own, pass
// at least one end of each step or edge that has changed. A graph of your own must be
// [Reversible], even if it embeds a Grid.
//
// The errors are those of a new field, such as [ErrBlocked] for an origin that is now
// a wall, and leave the field as it was. If ctx ends, call Update again with no nodes,
// and it carries on. It starts over if the graph was edited in between, or if you pass
// a node.
//
// Update needs exclusive access to the field, but only reads the graph. It does not
// call Trace.
func (f *Field[N]) Update(ctx context.Context, changed ...N) error {
	switch {
	case f == nil || f.table.numbering == nil:
		return errors.New("astar: the field is nil or was not made by a Searcher")
	case ctx == nil:
		return errNilContext
	case f.update != nil && f.update.busy:
		return errors.New("astar: a field was updated from a callback of its own Update")
	}
	if f.update != nil && (len(changed) > 0 || f.update.edited()) {
		f.dropUpdate()
	}
	if f.update != nil {
		f.update.busy = true
	}
	defer f.dropUpdateUnlessPaused()
	if f.update == nil {
		if err := f.beginUpdate(changed); err != nil {
			return err
		}
	}
	err := f.update.advance(ctx)
	if err != nil && err == ctx.Err() {
		f.update.busy = false
		return err
	}
	f.named = nil
	f.spoiled = err != nil
	if err == nil {
		f.log = f.update.log
		f.cursor = f.update.editsSeen
		f.sorting = sync.Once{}
		f.order = nil
	}
	return err
}

func (f *Field[N]) dropUpdate() {
	f.searcher.release()
	f.searcher.last = nil // so that a field keeps no scratch memory alive
	f.update = nil
}

func (f *Field[N]) dropUpdateUnlessPaused() {
	if f.update != nil && f.update.busy {
		f.dropUpdate()
	}
}

// beginUpdate does the quick part of set-up, and refuses bad input.
func (f *Field[N]) beginUpdate(changed []N) error {
	search, err := f.searcher.acquire(context.Background())
	if err != nil {
		return err
	}
	f.update = &fieldUpdate[N]{search: search, field: f}
	_, reversible := f.searcher.Graph.(Reversible[N])
	if search.stored != nil {
		reversible = search.stored.reversible()
	}
	if !reversible {
		return errors.New("astar: Update needs a graph that can be walked backward: a Grid, a Network or a Reversible one")
	}
	if err := search.beginDijkstra(f.query); err != nil {
		f.spoiled = true
		return err
	}
	if _, err := search.locateAll(nil, changed, nil, "changed node"); err != nil {
		return err
	}
	f.named = append(f.named, changed...)
	return nil
}

// A fieldUpdate is an Update under way. It works in the tree of its search, into which
// it copies each node that it touches, and changes the field only at the very end.
type fieldUpdate[N comparable] struct {
	*search[N]
	field *Field[N]
	stage updateStage

	allowance int            // lists of edges that may yet be read, before a new field is less work
	waiting   []int32        // for this stage
	losers    []int32        // the nodes that have lost their costs
	changed   []int32        // those, and all others that differ from the field's
	origins   map[int32]bool // among the nodes first listed
	tooDear   []int32        // nodes that were offered a path beyond the bound
	overBound bool           // some node is known to be left out by it
	scanned   int            // nodes of the field, in search of one
	arcs      []arc

	visitor *dijkstraVisitor // of a new field
	extent  extent           // once that is whole
}

type updateStage uint8

const (
	seeding      updateStage = iota // list the nodes whose incoming edges may have changed
	checking                        // see whether each waiting node still has a path at its cost
	reconnecting                    // offer each the paths through its neighbours
	spreading                       // pass improvements on
	findingRim                      // see whether the bound still leaves a node out
	committing

	// If that is too much work:
	reopening
	rebuilding
	refilling

	updated
)

// advance does all the work, unless ctx ends first.
func (u *fieldUpdate[N]) advance(ctx context.Context) error {
	if u.stage == refilling { // which cannot be resumed, and has been tried before
		ctx = context.Background()
	}
	for u.stage != updated {
		err := ctx.Err()
		if err == nil {
			err = u.step(ctx)
		}
		switch {
		case u.edited():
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
func (u *fieldUpdate[N]) step(ctx context.Context) (err error) {
	switch {
	case u.stage == seeding:
		return u.seed(ctx)
	case u.stage == checking && len(u.waiting) > 0:
		return u.check(u.takeWaiting())
	case u.stage == checking:
		u.waiting = append(u.losers, u.listed.members...)
		err = u.offerOrigins()
	case u.stage == reconnecting && len(u.waiting) > 0:
		return u.reconnect(u.takeWaiting())
	case u.stage == spreading:
		if err := u.tree.run(ctx, expandFunc(u.spread), nil); err != errExhausted {
			return err
		}
		u.overBound = slices.ContainsFunc(u.tooDear, u.isLeftOut)
	case u.stage == findingRim && u.field.table.extent == toTheBound && !u.overBound && u.scanned < len(u.field.table.costs):
		return u.scanForRim()
	case u.stage == committing:
		return u.commit()
	case u.stage == reopening:
		u.tree.resetMeter()
		u.visitor, err = u.openField(ctx, u.field.query)
	case u.stage == rebuilding:
		u.extent, err = u.runDijkstra(ctx, u.visitor)
	case u.stage == refilling:
		err = u.refill(ctx)
	}
	if err == nil {
		u.stage++
	}
	return err
}

func (u *fieldUpdate[N]) takeWaiting() int32 {
	id := u.waiting[0]
	u.waiting = u.waiting[1:]
	return id
}

func (u *fieldUpdate[N]) refill(ctx context.Context) error {
	var table fieldTable[N]
	if err := table.fill(ctx, u.space, &u.tree, u.extent); err != nil {
		return err
	}
	table.detach()
	u.field.table = table
	return nil
}

// seed lists the nodes to look at first. Its error is errFallBack if they are
// unknown or too many.
func (u *fieldUpdate[N]) seed(ctx context.Context) error {
	f := u.field
	var edits []edit
	known := !f.spoiled && u.log == f.log
	if known && u.log != nil {
		edits, known = u.log.since(f.cursor)
	}
	switch {
	case known && len(edits) == 0 && len(f.named) == 0:
		u.stage = updated
		return nil
	case !known || len(f.query.Until) > 0: // any change may move where such a field stops
		return errFallBack
	}
	if err := u.makePlan(ctx); err != nil {
		return err
	}
	if err := u.makeRoom(u.checkpoint(ctx), &u.tree); err != nil {
		return err
	}
	named, err := u.locateAll(nil, f.named, nil, "changed node")
	if err != nil {
		return err
	}
	p := dijkstra
	p.pollEvery = u.plan.policy.pollEvery
	p.tiesByLength = u.plan.policy.tiesByLength
	u.tree.reset(&p, u.space.size())
	u.tree.goals.reset()

	// A repair reads about four lists for each node that it changes.
	const share, least = 5, 256
	u.allowance = f.table.covered/share + least
	u.listed.reset()
	err = u.listAffected(edits, named)
	u.tree.cover(u.space.size())
	u.origins = map[int32]bool{}
	for _, origin := range u.ends.starts {
		if u.listed.has(origin.id) {
			u.origins[origin.id] = true
		}
	}
	u.waiting = slices.Clone(u.listed.members)
	u.stage = checking
	return err
}

func (u *fieldUpdate[N]) listAffected(edits []edit, named []end) error {
	switch s := u.space.(type) {
	case cellSpace:
		if !s.affected(edits, named, &u.listed, u.allowance/2) {
			return errFallBack
		}
		return nil
	case edgeSpace:
		s.editedEnds(edits, &u.listed)
	default:
		if len(edits) > 0 && len(named) == 0 { // it embeds a Grid or Network, but has edges of its own
			return errFallBack
		}
	}
	for _, node := range named {
		if err := u.listAround(node.id); err != nil {
			return err
		}
	}
	return nil
}

// listAround lists a node and the far ends of its edges, those that are gone too.
func (u *fieldUpdate[N]) listAround(id int32) error {
	f := u.field
	u.listed.add(id)
	if err := u.readArcs(id, outward); err != nil {
		return err
	}
	for _, a := range u.arcs {
		u.listed.add(a.to)
	}
	for child := range f.table.childrenOf(f.findExactly(u.space.node(id))) {
		childID, err := u.locate(child)
		if err != nil {
			return err
		}
		u.listed.add(childID)
	}
	return nil
}

// An edgeSpace knows which edge each edit concerns.
type edgeSpace interface {
	editedEnds(edits []edit, nodes *idSet)
}

func (s *networkSpace[N]) editedEnds(edits []edit, nodes *idSet) {
	for _, e := range edits {
		if e.node != none {
			nodes.add(e.node)
			nodes.add(s.network.edges[e.detail].to)
		}
	}
}

// A cellSpace knows how far the effect of a change to a cell can reach.
type cellSpace interface {
	affected(edits []edit, named []end, cells *idSet, most int) bool
}

// affected lists the cells whose steps may depend on those edited or named. It
// returns false if they are more than most.
func (s *gridSpace) affected(edits []edit, named []end, cells *idSet, most int) bool {
	base := s.t.bare
	var body *layer
	if s.view != nil && !s.view.shape.plain() {
		body = s.view.top()
	}
	var areas editedAreas
	add := func(id int32) {
		if body != nil { // whose areas overlap much, and so are merged
			areas.add(base.point(id))
		} else {
			areas = append(areas, cellRect(base.point(id)))
		}
	}
	if len(edits)+len(named) > most {
		return false
	}
	for _, e := range edits {
		add(e.node)
		if e.detail != e.node {
			add(e.detail)
		}
	}
	for _, cell := range named {
		add(cell.id)
	}
	for _, area := range areas {
		if body != nil {
			area = body.affectedBy(area).Inset(-1)
		}
		area = area.Inset(-1).Intersect(base.bounds())
		if len(cells.members)+cellCount(area) > most {
			return false
		}
		eachCell(area, func(p Point) { cells.add(base.id(p)) })
	}
	if base.hasEdges() {
		for _, id := range cells.members { // but not those that it adds
			for _, edge := range base.edges.at(id, s.request.backward) {
				cells.add(edge.to)
			}
		}
	}
	return true
}

// affected lists the poses on those cells.
func (s *poseSpace) affected(edits []edit, named []end, poses *idSet, most int) bool {
	cells := &s.cells.visited
	cells.reset()
	if !s.cells.affected(edits, s.cellsOf(nil, named), cells, most/len(s.headings)) {
		return false
	}
	for _, cell := range cells.members {
		for slot := range s.width() {
			poses.add(s.firstPose(cell) + slot)
		}
	}
	return true
}

// The ways to go from a node of a field.
const (
	outward = false // away from the origins
	inward  = true
)

// readArcs lists a node's edges in u.arcs, and loads it and the nodes at their ends.
func (u *fieldUpdate[N]) readArcs(id int32, way bool) (err error) {
	u.allowance--
	if u.allowance < 0 {
		return errFallBack
	}
	u.arcs, err = u.space.appendArcs(u.arcs[:0], id, u.backward != way)
	u.tree.cover(u.space.size())
	err = cmp.Or(err, u.load(id))
	for _, a := range u.arcs {
		if err == nil && !u.tree.seen(a.to) {
			err = u.load(a.to)
		}
	}
	return err
}

// locate returns the number in the tree of the node at an index of the field.
func (u *fieldUpdate[N]) locate(i int32) (int32, error) {
	id, err := u.space.locate(u.field.table.nodeAt(i), "node")
	u.tree.cover(u.space.size())
	return id, err
}

// asInField tags a label that has only been copied.
const asInField = 0

// load copies a node from the field into the tree, if it is not there yet.
func (u *fieldUpdate[N]) load(id int32) (err error) {
	f := u.field
	if u.tree.seen(id) {
		return nil
	}
	path := label{g: infinity, tag: asInField}
	parent := none
	if i := f.findExactly(u.space.node(id)); i != none {
		path.g = f.table.costs[i]
		if u.tree.tiesByLength {
			path.length = u.lengthAt(i)
		}
		if f.table.next[i] != none {
			parent, err = u.locate(f.table.next[i])
		}
	}
	u.tree.setLabel(id, parent, path)
	u.tree.markClosed(id)
	return err
}

// noteChange is called before a node's record is changed.
func (u *fieldUpdate[N]) noteChange(id int32) {
	if r := &u.tree.records[id]; r.tag() == asInField {
		r.mark |= untagged
		u.changed = append(u.changed, id)
	}
}

// compareThroughNoise returns -1, 0 or 1 as a path that ends in a step of some cost is cheaper
// than g, ties or is dearer. A step that noise would hide is allowed none.
func compareThroughNoise(path label, step, g float64) int {
	if step < g*finestStep {
		return cmp.Compare(path.g, g)
	}
	return oneIf(above(path.g, g)) - oneIf(above(g, path.g))
}

// check keeps a node's cost if some neighbour still gives it a path as good.
// Otherwise the node loses it, and those that depend on it must be checked.
func (u *fieldUpdate[N]) check(id int32) error {
	tree := &u.tree
	if err := u.load(id); err != nil {
		return err
	}
	known := tree.records[id]
	if known.g == infinity || known.parent == none && u.origins[id] {
		return nil
	}
	if err := u.readArcs(id, inward); err != nil {
		return err
	}
	parent := none
	for _, a := range u.arcs {
		from := tree.labelOf(a.to)
		if from.g == infinity {
			continue
		}
		order := compareThroughNoise(from.plus(a.cost), a.cost, known.g)
		if a.to == known.parent && order <= 0 {
			return nil
		}
		// A neighbour that costs as much as the node might depend on it.
		if parent == none && order == 0 && from.g < known.g && from.length+u.stepLength(a.to, id) == tree.labelOf(id).length {
			parent = a.to
		}
	}
	u.noteChange(id)
	tree.records[id].parent = parent
	if parent != none {
		return nil
	}
	tree.records[id].g = infinity
	if !u.listed.has(id) {
		u.losers = append(u.losers, id)
	}
	err := u.readArcs(id, outward)
	for _, a := range u.arcs {
		if tree.records[a.to].parent == id {
			u.waiting = append(u.waiting, a.to)
		}
	}
	return err
}

func (u *fieldUpdate[N]) offerOrigins() error {
	for _, origin := range u.ends.starts {
		if !u.tree.seen(origin.id) && origin.cost <= u.bound { // so nothing has happened to it
			continue
		}
		if err := u.load(origin.id); err != nil {
			return err
		}
		switch {
		case origin.cost >= u.tree.records[origin.id].g:
		case above(origin.cost, u.bound):
			u.tooDear = append(u.tooDear, origin.id)
		default:
			u.noteChange(origin.id)
			u.tree.open(origin.id, origin.cost, estimate{})
		}
	}
	return nil
}

func (u *fieldUpdate[N]) reconnect(id int32) error {
	err := u.readArcs(id, inward)
	for _, a := range u.arcs {
		if err == nil && u.tree.records[a.to].g < infinity {
			err = u.offer(a.to, id, a.cost)
		}
	}
	return err
}

func (u *fieldUpdate[N]) spread(_ *searchTree, id int32) error {
	err := u.readArcs(id, outward)
	for _, a := range u.arcs {
		if err == nil {
			err = u.offer(id, a.to, a.cost)
		}
	}
	return err
}

// offer relaxes one edge, where that gains more than rounding.
func (u *fieldUpdate[N]) offer(from, to int32, cost float64) error {
	tree := &u.tree
	path := tree.labelOf(from).plus(cost)
	order := compareThroughNoise(path, cost, tree.records[to].g)
	switch {
	case path.g == infinity && tree.records[to].g == infinity:
		return errFallBack // a new field says where it overflows
	case order > 0:
		return nil
	}
	known := tree.labelOf(to)
	path.length += u.stepLength(from, to)
	followsParent := tree.records[to].parent == from && u.stage == spreading && (path.g != known.g || path.length != known.length)
	if order == 0 && path.length >= known.length && !followsParent {
		return nil
	}
	if path.g > u.bound && known.g == infinity {
		within, err := u.fitsBound(path, from)
		if !within {
			u.tooDear = append(u.tooDear, to)
			return err
		}
	}
	u.noteChange(to)
	tree.relax(to, from, path, estimate{})
	return nil
}

// fitsBound reports whether a path is over the bound by no more than a plain sum may drift.
func (u *fieldUpdate[N]) fitsBound(path label, parent int32) (bool, error) {
	if path.g > withDrift(u.bound) {
		return false, nil
	}
	depth := 1
	for id := parent; id != none; id = u.tree.records[id].parent {
		if err := u.load(id); err != nil {
			return false, err
		}
		depth++
	}
	return path.fits(u.bound, depth), nil
}

func (u *fieldUpdate[N]) isLeftOut(id int32) bool { return u.tree.records[id].g == infinity }

// scanForRim sees whether one more node has an edge to a node that is left out. It
// starts with the one that had last time, and goes from the dearest to the cheapest.
func (u *fieldUpdate[N]) scanForRim() error {
	f := u.field
	if f.table.costs[f.table.rim] < infinity {
		id, err := u.locate(f.table.rim)
		if err != nil {
			return err
		}
		if err := u.readArcs(id, outward); err != nil {
			return err
		}
		u.overBound = !u.isLeftOut(id) && slices.ContainsFunc(u.arcs, func(a arc) bool { return u.isLeftOut(a.to) })
	}
	if !u.overBound {
		f.table.rim = cmp.Or(f.table.rim, int32(len(f.table.costs))) - 1
		u.scanned++
	}
	return nil
}

// commit writes the changes into the field.
func (u *fieldUpdate[N]) commit() error {
	f := u.field
	records := u.tree.records
	covered := f.table.covered
	for _, id := range u.changed {
		covered += oneIf(records[id].g < infinity) - oneIf(f.findExactly(u.space.node(id)) != none)
	}
	if covered > min(u.plan.policy.maxExpanded, u.plan.policy.maxNodes) {
		return errFallBack // a new field says which limit
	}
	f.table.covered = covered
	if !u.tree.tiesByLength {
		f.table.lengths = nil
	}
	for _, id := range u.changed {
		i := f.table.place(u.space.node(id))
		f.table.costs[i] = records[id].g
		f.table.next[i] = none
		if parent := records[id].parent; parent != none {
			f.table.setNext(i, f.table.place(u.space.node(parent)))
		}
		if f.table.lengths != nil {
			f.table.lengths[i] = u.tree.lengths[id] + 1
		}
	}
	f.table.extent = wholeGraph
	if u.overBound {
		f.table.extent = toTheBound
	}
	u.stage = updated
	return nil
}

// place returns the index of a node, and gives it one if it has none.
func (t *fieldTable[N]) place(n N) int32 {
	if i := t.indexOf(n); i != none {
		return i
	}
	if t.added == nil {
		t.added = new(nodeTable[N])
	}
	t.costs = append(t.costs, infinity)
	t.next = append(t.next, none)
	if t.lengths != nil {
		t.lengths = append(t.lengths, 0)
	}
	return t.numbered + t.added.intern(n)
}

// A measuredSpace is one whose ties go by length.
type measuredSpace[N comparable] interface{ stepLength(from, to N) uint32 }

func (s *gridSpace) stepLength(from, to Point) uint32 {
	return s.t.wholeLengths[directionOf(to.Sub(from))&7]
}

func (u *fieldUpdate[N]) stepLength(from, to int32) uint32 {
	if !u.tree.tiesByLength {
		return 0
	}
	return u.space.(measuredSpace[N]).stepLength(u.space.node(from), u.space.node(to))
}

// lengthAt returns the length of the field's path at an index, and remembers it for
// each node along that path.
func (u *fieldUpdate[N]) lengthAt(i int32) uint32 {
	f := u.field
	if f.table.lengths == nil {
		f.table.lengths = make([]uint32, len(f.table.costs))
	}
	unknown := u.tree.trail[:0]
	for at := i; at != none && f.table.lengths[at] == 0; at = f.table.next[at] {
		unknown = append(unknown, at)
	}
	for _, at := range slices.Backward(unknown) {
		f.table.lengths[at] = 1
		if next := f.table.next[at]; next != none {
			f.table.lengths[at] = f.table.lengths[next] + u.space.(measuredSpace[N]).stepLength(f.table.nodeAt(next), f.table.nodeAt(at))
		}
	}
	u.tree.trail = unknown
	return f.table.lengths[i] - 1
}

// childLists holds, for each node of a field, a linked list of those that have had it
// as their next. It is the only way to find the far end of an edge that is gone.
type childLists struct {
	heads []int32 // by index: a link, or 0
	links []childLink
}

type childLink struct{ child, next int32 }

func (t *fieldTable[N]) setNext(i, next int32) {
	t.next[i] = next
	if c := &t.children; c.links != nil {
		c.heads = extend(c.heads, len(t.next))
		c.links = append(c.links, childLink{i, c.heads[next]})
		c.heads[next] = int32(len(c.links) - 1)
	}
}

// childrenOf yields the indexes whose next is parent, which may be none.
func (t *fieldTable[N]) childrenOf(parent int32) iter.Seq[int32] {
	c := &t.children
	if c.links == nil || len(c.links) > 2*len(t.next)+1 {
		*c = childLists{links: make([]childLink, 1, t.covered+1)}
		for i, next := range t.next {
			if t.costs[i] < infinity && next != none {
				t.setNext(int32(i), next)
			}
		}
	}
	c.heads = extend(c.heads, len(t.next))
	return func(yield func(int32) bool) {
		if parent == none {
			return
		}
		for at := c.heads[parent]; at != 0; at = c.links[at].next {
			if child := c.links[at].child; t.next[child] == parent && !yield(child) {
				return
			}
		}
	}
}
