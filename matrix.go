package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Matrix returns a distance matrix: row i holds the cost of the cheapest path from
// starts[i] to each of the goals. A cost is +Inf if there is no path, if every path
// costs more than MaxCost, or if an end is on a wall.
//
// A prepared [Network] answers from its hierarchy, unless Plain or Trace is set.
// Otherwise Dijkstra's algorithm runs from each start, or from each goal if those are
// fewer, until it has the costs that it needs. MaxExpanded and MaxNodes apply to each
// run. A [Grid] searches pair by pair instead where that is less work, unless Plain,
// Trace or one of those two limits is set.
func (s *Searcher[N]) Matrix(ctx context.Context, starts, goals []N) ([][]float64, error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := search.beginMatrix(ctx, starts, goals); err != nil {
		return nil, err
	}
	if len(goals) > 0 && len(starts) > maxCells/len(goals) {
		return nil, fmt.Errorf("%w: a %d×%d matrix is too large; the most is %d costs", ErrLimit, len(starts), len(goals), maxCells)
	}
	cells := make([]float64, len(starts)*len(goals))
	costs := make([][]float64, len(starts))
	for i := range costs {
		costs[i] = cells[i*len(goals):][:len(goals):len(goals)]
	}
	if len(cells) == 0 {
		return costs, nil
	}
	if err := search.fillMatrix(ctx, costs, starts, goals); err != nil {
		return nil, err
	}
	return costs, nil
}

// beginMatrix refuses nodes that the graph cannot have. A wall is no error here, so
// the ends are not screened.
func (s *search[N]) beginMatrix(ctx context.Context, starts, goals []N) (err error) {
	s.job = everyPair
	s.heuristic = nil
	s.seekCheapest()
	if err := cmp.Or(ctx.Err(), s.bindSpace()); err != nil {
		return err
	}
	s.ends.hopeless = nil
	s.ends.starts, err = s.locateAll(s.ends.starts[:0], starts, nil, "start")
	if err != nil {
		return err
	}
	s.ends.goals, err = s.locateAll(s.ends.goals[:0], goals, nil, "goal")
	return err
}

func (s *search[N]) fillMatrix(ctx context.Context, costs [][]float64, starts, goals []N) error {
	if err := s.makePlan(ctx); err != nil {
		return err
	}
	if s.plan.engine == byHierarchy {
		if err := s.space.(matrixSolver).solveAll(checkpoint{ctx: ctx}, costs); err != errFallBack {
			return err
		}
	}
	s.job = onePath
	backward := len(goals) < len(starts) && s.stored != nil && s.stored.reversible() && s.trace == nil
	origins, others := starts, goals
	if backward {
		origins, others = goals, starts
	}
	known := map[N][]float64{}
	for i, origin := range origins {
		if known[origin] == nil {
			line, err := s.costsBetween(ctx, origin, others, backward)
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

// costsBetween returns one row of a matrix or, if backward, one column.
func (s *search[N]) costsBetween(ctx context.Context, origin N, others []N, backward bool) ([]float64, error) {
	line := slices.Repeat([]float64{infinity}, len(others))
	q := FieldQuery[N]{Origins: []N{origin}, Toward: backward, MaxCost: s.bound}
	err := s.beginDijkstra(q)
	if errors.Is(err, ErrBlocked) {
		return line, nil
	}
	if err != nil {
		return nil, err
	}
	wanted, err := s.locateAll(nil, others, nil, "node")
	if err != nil {
		return nil, err
	}
	if plane, ok := s.space.(planarSpace); ok && !s.plain && !s.counted() {
		allowance := plane.floodSize(wanted)
		// Once the regions are known, no search's work depends on an earlier one's.
		if _, err := s.space.survey(checkpoint{ctx: ctx}); err != nil {
			return nil, err
		}
		if _, err := s.space.dropCutOff(checkpoint{ctx: ctx}, nil); err != nil {
			return nil, err
		}
		finished, err := s.searchPairs(ctx, line, origin, others, backward, allowance)
		if finished || err != nil {
			return line, err
		}
		if err := s.beginDijkstra(q); err != nil {
			return nil, err
		}
	}
	visitor, err := s.openDijkstra(ctx, slices.Clone(wanted), true)
	if err != nil {
		return nil, err
	}
	if _, err := s.runDijkstra(ctx, visitor); err != nil {
		return nil, err
	}
	for j, node := range wanted {
		line[j] = s.leastAt(node.id, s.tree.isClosed)
	}
	return line, nil
}

// A planarSpace can guess how many nodes Dijkstra's algorithm closes on its way from
// the start to some others.
type planarSpace interface{ floodSize(wanted []end) int }

func (s *gridSpace) floodSize(wanted []end) int {
	t := s.t
	start := t.point(s.ends.starts[0].id)
	farthest := 0
	for _, cell := range wanted {
		farthest = max(farthest, t.moves.Distance(start, t.point(cell.id)))
	}
	if least := t.costRanges.all().least; least > 0 {
		farthest = int(min(float64(farthest), s.request.bound/least))
	}
	return min(cellCount(cellRect(start).Inset(-farthest).Intersect(t.bounds())), t.texture.open)
}

// searchPairs fills a line with one guided search for each cost. It gives up once
// those look like more work than closing so many nodes.
func (s *search[N]) searchPairs(ctx context.Context, line []float64, origin N, others []N, backward bool, allowance int) (finished bool, err error) {
	const setUpCost, expansionCost = 16, 3 // in nodes closed
	s.backward = false
	work := 0
	for i, other := range others {
		if mean := max(work/max(i, 1), setUpCost); mean > allowance/(len(others)-i) || work > allowance {
			return false, nil
		}
		if backward {
			s.setPair(other, origin)
		} else {
			s.setPair(origin, other)
		}
		path, err := s.find(ctx)
		switch {
		case err == nil:
			line[i] = path.Cost
		case !errors.Is(err, ErrNoPath) && !errors.Is(err, ErrBlocked) && !errors.Is(err, ErrLimit):
			return false, err
		}
		work += setUpCost + expansionCost*path.Expanded + len(path.Nodes)/4
	}
	return true, nil
}
