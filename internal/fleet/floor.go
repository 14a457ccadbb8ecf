package fleet

import (
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file reads the graph that units move on, through a search that has a space but no ends.

// A Floor is what there is to know of a graph beyond its edges.
type Floor struct {
	Endless       bool                              // it may be, and numbers its nodes as they are met
	OtherDiagonal func(from, to int32) (a, b int32) // nil if edges never cross
}

// An arcReader appends the open edges from a node or, if backward, into it.
type arcReader func(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)

// arcsOf returns a reader that fails once a callback has edited the graph.
func arcsOf(s *search.Search) arcReader {
	return func(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
		if s.Edited() {
			return dst, fault.ErrChanged
		}
		return s.Space.AppendArcs(dst, id, backward)
	}
}

// A walledSpace has nodes on which no unit can stand.
type walledSpace interface {
	Cost(id int32) (float64, error)
}

func isOpen(s *search.Search, id int32) (bool, error) {
	walled, hasWalls := s.Space.(walledSpace)
	if !hasWalls {
		return true, nil
	}
	cost, err := walled.Cost(id)
	return cost < num.Inf, err
}
