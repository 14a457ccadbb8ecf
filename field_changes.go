package astar

import "slices"

// This file lists the nodes of a field whose incoming edges a change may have touched.

// listChanges queues them for the repair. Its error is errFallBack if they are too many.
func (r *fieldRepair[N]) listChanges(edits []edit, named []end) error {
	s := r.search
	s.listed.reset()
	err := r.listAffected(edits, named)
	s.tree.cover(s.space.size())
	r.suspect(s.listed.members...)
	return err
}

func (r *fieldRepair[N]) listAffected(edits []edit, named []end) error {
	listed := &r.search.listed
	switch s := r.search.space.(type) {
	case cellSpace:
		if !s.affected(edits, named, listed, r.allowance/2) {
			return errFallBack
		}
		return nil
	case edgeSpace:
		s.editedEnds(edits, listed)
	case *graphSpace[N]:
		r.listChildren(s)
		if err := r.listEmbeddedEdits(s, edits, named); err != nil {
			return err
		}
	}
	for _, node := range named {
		if err := r.listAround(node.id); err != nil {
			return err
		}
	}
	return nil
}

// listChildren readies the lists that show where an edge of the user's led before it went.
func (r *fieldRepair[N]) listChildren(own *graphSpace[N]) {
	if r.base != nil {
		r.base.listChildren()
	}
	if r.children.links != nil {
		return
	}
	tree := &r.search.tree
	r.children.start()
	for id := range own.reachedBy(tree) {
		r.children.add(tree.records[id].parent, id)
	}
}

// listAround lists a node and the far ends of its edges, those that are gone too.
func (r *fieldRepair[N]) listAround(id int32) error {
	listed := &r.search.listed
	listed.add(id)
	if err := r.readArcs(id, outward); err != nil {
		return err
	}
	for _, a := range r.arcs {
		listed.add(a.to)
	}
	for child := range r.children.of(id) {
		listed.add(child)
	}
	index := r.indexOf(id)
	if index == none {
		return nil
	}
	for child := range r.base.children.of(index) {
		if r.base.next[child] != index {
			continue
		}
		childID, err := r.locate(child)
		if err != nil {
			return err
		}
		listed.add(childID)
	}
	return nil
}

// An editHost is a Grid or Network that a graph of the user's embeds.
type editHost[N comparable] interface {
	// endsOfEdit returns the ends of the edge edited, or a cell twice.
	endsOfEdit(e edit) [2]N
	// neighbourhood returns the nodes whose edges may depend on an edit at one.
	neighbourhood(n N) []N
}

func (n *Network[N]) endsOfEdit(e edit) [2]N {
	base := n.base()
	return [2]N{base.table.node(e.node), base.table.node(base.edges[e.detail].to)}
}

func (n *Network[N]) neighbourhood(node N) []N { return []N{node} }

func (g *Grid) endsOfEdit(e edit) [2]Point {
	return [2]Point{g.terrain().point(e.node), g.terrain().point(e.detail)}
}

func (g *Grid) neighbourhood(p Point) (cells []Point) {
	eachCell(cellRect(p).Inset(-1), func(cell Point) { cells = append(cells, cell) })
	return cells
}

// listEmbeddedEdits lists the nodes about the edits of an embedded graph. Only the user
// knows what else an edit touches, so unless each is named, its error is errFallBack.
func (r *fieldRepair[N]) listEmbeddedEdits(own *graphSpace[N], edits []edit, named []end) error {
	inner, _ := unwrap(own.graph)
	host, ok := inner.(editHost[N])
	isNamed := map[N]bool{}
	for i := 0; i < len(named) && len(edits) > 0; i++ {
		isNamed[own.node(named[i].id)] = true
	}
	for _, e := range edits {
		if e.node == none {
			continue
		}
		if !ok {
			return errFallBack
		}
		ends := host.endsOfEdit(e)
		if !isNamed[ends[0]] && !isNamed[ends[1]] {
			return errFallBack
		}
		for _, n := range slices.Concat(host.neighbourhood(ends[0]), host.neighbourhood(ends[1])) {
			if err := r.listAroundIfMet(own, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// listAroundIfMet passes over a node that the user's graph may not have.
func (r *fieldRepair[N]) listAroundIfMet(own *graphSpace[N], n N) error {
	inBase := r.base != nil && r.base.findCovered(n) != none
	if !inBase && own.find(n) == none {
		return nil
	}
	id, err := own.locate(n, "node")
	if err != nil {
		return err
	}
	return r.listAround(id)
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
