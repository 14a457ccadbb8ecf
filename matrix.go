package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Matrix returns the cost of the cheapest path from each of starts, by row, to
// each of goals. It is +Inf where there is no path, or none within MaxCost, and
// for an end on a wall.
//
// A prepared [Network] answers from its hierarchy. Otherwise there is one
// unguided search for each start, which stops once the goals are settled, and
// to which MaxExpanded, MaxNodes and Trace apply.
func (s *Searcher[N]) Matrix(ctx context.Context, starts, goals []N) ([][]float64, error) {
	if err := s.checkNodes(ctx, starts, goals); err != nil {
		return nil, err
	}
	if len(goals) > 0 && len(starts) > maxCells/len(goals) {
		return nil, fmt.Errorf("%w: a %d×%d matrix is too large; the most is %d costs", ErrLimit, len(starts), len(goals), maxCells)
	}
	costs, cells := make([][]float64, len(starts)), make([]float64, len(starts)*len(goals))
	for i := range costs {
		costs[i] = cells[i*len(goals):][:len(goals):len(goals)]
	}
	done := len(cells) == 0
	var err error
	if n, ok := asBuiltin(s.Graph).(matrixFiller[N]); ok && !done && !s.Plain && s.Trace == nil {
		done, err = n.fillMatrix(ctx, costs, starts, goals)
		for i, cost := range cells {
			// A sum over rungs does not say how many steps it has, so allow the most.
			if s.MaxCost != 0 && !(label{g: cost}).fits(s.MaxCost, n.size()) {
				cells[i] = infinity
			}
		}
	}
	if !done && err == nil {
		err = s.floodMatrix(ctx, costs, starts, goals)
	}
	if err != nil {
		return nil, err
	}
	return costs, nil
}

// A matrixFiller is a graph that may have a faster way than floods.
type matrixFiller[N comparable] interface {
	size() int
	fillMatrix(ctx context.Context, costs [][]float64, starts, goals []N) (done bool, err error)
}

// checkNodes refuses bad settings, and nodes that the graph cannot have.
func (s *Searcher[N]) checkNodes(ctx context.Context, starts, goals []N) error {
	if ctx == nil {
		return errNilContext
	}
	if err := s.begin(request[N]{Searcher: Searcher[N]{Graph: s.Graph}}, ctx.Err()); err != nil {
		return err
	}
	defer s.release()
	_, startErr := s.search.locateAll(nil, starts, nil, "start")
	_, goalErr := s.search.locateAll(nil, goals, nil, "goal")
	return cmp.Or(startErr, goalErr)
}

// floodMatrix floods from each start or, if they are fewer and the graph allows, each goal.
func (s *Searcher[N]) floodMatrix(ctx context.Context, costs [][]float64, starts, goals []N) error {
	origins, others, backward := starts, goals, false
	if b := asBuiltin(s.Graph); b != nil && b.reversible() && len(goals) < len(starts) && s.Trace == nil {
		origins, others, backward = goals, starts, true
	}
	known := map[N][]float64{}
	for i, origin := range origins {
		if known[origin] == nil {
			line, err := s.floodLine(ctx, origin, others, backward)
			if err != nil {
				return err
			}
			known[origin] = line
		}
		for j, cost := range known[origin] {
			if backward {
				costs[j][i] = cost
			} else {
				costs[i][j] = cost
			}
		}
	}
	return nil
}

func (s *Searcher[N]) floodLine(ctx context.Context, origin N, others []N, backward bool) ([]float64, error) {
	line := slices.Repeat([]float64{infinity}, len(others))
	err := s.beginFlood(ctx, FieldQuery[N]{Origins: []N{origin}, Toward: backward}, cmp.Or(s.MaxCost, infinity))
	if errors.Is(err, ErrBlocked) {
		return line, nil
	} else if err != nil {
		return nil, err
	}
	defer s.release()
	if _, _, err := s.search.flood(ctx, others, true); err != nil {
		return nil, err
	}
	f := &s.search.frontier
	for j, n := range others {
		if id, _ := s.search.space.locate(n, "goal"); f.settled(id) {
			line[j] = f.records[id].g
		}
	}
	return line, nil
}
