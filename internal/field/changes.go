package field

import (
	"iter"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/search"
)

// This file lists the nodes of a field whose incoming edges a change may have touched.

// listChanges queues them for the repair. Its error is ErrFallBack if they are too many.
func (r *fieldRepair) listChanges(edits []editlog.Edit, named []graph.End) error {
	s := r.search
	s.Listed.Reset()
	err := r.listAffected(edits, named)
	s.Tree.Cover(s.Space.Size())
	r.suspect(s.Listed.Members...)
	return err
}

func (r *fieldRepair) listAffected(edits []editlog.Edit, named []graph.End) error {
	switch s := r.search.Space.(type) {
	case storedSpace:
		if !s.Affected(edits, named, &r.search.Listed, r.allowance/2) {
			return search.ErrFallBack
		}
		return nil
	case listedSpace:
		r.listChildren(s)
		if err := r.listEmbeddedEdits(edits, named); err != nil {
			return err
		}
	}
	for _, node := range named {
		if err := r.listAround(node.ID); err != nil {
			return err
		}
	}
	return nil
}

// listChildren readies the lists that show where an edge of the user's led before it went.
func (r *fieldRepair) listChildren(own listedSpace) {
	if r.base != nil {
		r.base.listChildren()
	}
	if r.children.links != nil {
		return
	}
	tree := &r.search.Tree
	r.children.start()
	for id := range own.ReachedBy(tree) {
		r.children.add(tree.Records[id].Parent, id)
	}
}

// listAround lists a node and the far ends of its edges, those that are gone too.
func (r *fieldRepair) listAround(id int32) error {
	listed := &r.search.Listed
	listed.Add(id)
	if err := r.readArcs(id, outward); err != nil {
		return err
	}
	for _, a := range r.arcs {
		listed.Add(a.To)
	}
	for child := range r.children.of(id) {
		listed.Add(child)
	}
	index := r.indexOf(id)
	if index == graph.None {
		return nil
	}
	for child := range r.base.children.of(index) {
		if r.base.Next[child] != index {
			continue
		}
		childID, err := r.locate(child)
		if err != nil {
			return err
		}
		listed.Add(childID)
	}
	return nil
}

// listEmbeddedEdits lists the nodes about the edits of an embedded graph. Only the user
// knows what else an edit touches, so unless each is named, its error is ErrFallBack.
func (r *fieldRepair) listEmbeddedEdits(edits []editlog.Edit, named []graph.End) error {
	if len(edits) == 0 {
		return nil
	}
	var isNamed graph.IDSet
	for _, node := range named {
		isNamed.Add(node.ID)
	}
	for _, e := range edits {
		if e.Node == graph.None {
			continue
		}
		around, covered := r.index.AroundEdit(e, isNamed.Has)
		if !covered {
			return search.ErrFallBack
		}
		for _, id := range around {
			if err := r.listAround(id); err != nil {
				return err
			}
		}
	}
	return nil
}

// A listedSpace is a graph of the user's, which can list the nodes that it has numbered.
type listedSpace interface {
	ReachedBy(tree *search.Tree) iter.Seq[int32]
	DoubtsOpenNodes() bool
}

// A storedSpace knows how far the effect of a change can reach.
type storedSpace interface {
	// Affected lists the nodes whose edges may depend on those edited or named. It
	// returns false if they are more than most.
	Affected(edits []editlog.Edit, named []graph.End, nodes *graph.IDSet, most int) bool
}
