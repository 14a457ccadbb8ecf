package apitest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// gridWorld is a grid with views and landmarks that are kept through all its changes.
type gridWorld struct {
	oracle.Model
	grid          *astar.Grid
	rules         []astar.Rules
	views         []*astar.Grid
	landmarks     []astar.Heuristic[point]
	palette       []float64
	least, spread int     // of a side
	occupied      []point // one rule closes the last for now
	time          *clock
}

func newGridWorld(random *rand.Rand, leastSide, sideRange int) *gridWorld {
	w := &gridWorld{least: leastSide, spread: sideRange, palette: pick(random, palettes), occupied: []point{{}}, time: new(clock)}
	w.Model = w.newMap(random, pick(random, oracle.EveryMoves))
	w.grid = must(astar.NewGrid(len(w.Costs[0]), len(w.Costs), w.Moves))
	for _, p := range w.Cells() {
		ok(w.grid.SetCost(p, w.Cost(p)))
	}
	w.addView(astar.Rules{})
	return w
}

func (w *gridWorld) newMap(random *rand.Rand, moves astar.Moves) oracle.Model {
	width, height := w.least+random.IntN(w.spread), w.least+random.IntN(w.spread)
	m := oracle.RandomModel(random, width, height, moves, random.Float64()/8, w.palette[:1]).Blobs(random, 3, 5, w.palette)
	for y := range height - random.IntN(min(height, 4)) {
		if width > 8 {
			m.Costs[y][width/2] = inf
		}
	}
	return m
}

func (w *gridWorld) addView(rules astar.Rules) {
	w.rules, w.views = append(w.rules, rules), append(w.views, must(w.grid.With(rules)))
}

func (w *gridWorld) clock() *clock { return w.time }

func (w *gridWorld) change(random *rand.Rand) (what string) {
	before := w.Model.Clone()
	what = w.pickChange(random)
	w.time.others++
	if !maps.Equal(before.Links, w.Links) || !slices.EqualFunc(before.Costs, w.Costs, slices.Equal) {
		w.time.edits++
	} else if what == "nothing" {
		w.time.others--
	}
	return what
}

func (w *gridWorld) pickChange(random *rand.Rand) string {
	cells := w.Cells()
	p, cost := pick(random, cells), pick(random, slices.Concat(w.palette, w.palette, []float64{inf}))
	switch random.IntN(16) {
	case 0, 1, 2:
		w.Set(w.grid, p, cost)
		return fmt.Sprint("SetCost ", p, cost)
	case 3:
		for _, q := range cells {
			if d := q.Sub(p); min(d.X, d.Y) >= 0 && max(d.X, d.Y) <= w.least/2 {
				w.Set(pick(random, w.views), q, cost)
			}
		}
		return fmt.Sprint("a block at ", p, cost)
	case 4, 5, 6, 7:
		for range pick(random, []int{1, 1, 6}) {
			w.LinkAtRandom(random, w.grid)
		}
		return fmt.Sprint("edges ", w.Links)
	case 8:
		rules := w.RandomRules(random)
		if random.IntN(3) == 0 {
			rules.Fixed, rules.Cost = false, func(p point, cost float64) float64 {
				return map[bool]float64{true: inf, false: cost}[p == last(w.occupied)]
			}
		}
		w.addView(rules)
		return fmt.Sprintf("a view %+v", rules)
	case 9:
		w.occupied = append(w.occupied, p)
		return fmt.Sprint("a rule closes ", p)
	case 10:
		if l, err := pick(random, w.views).Landmarks(endsAfter(pick(random, []int{3, math.MaxInt32})), astar.LandmarkOptions{Count: 2}); err == nil {
			w.landmarks = append(w.landmarks, l)
		}
		return "landmarks"
	case 11:
		moves := pick(random, oracle.SquareMoves)
		if w.Hex() {
			moves = pick(random, oracle.HexMoves)
		}
		w.Model = w.newMap(random, moves)
		saved := w.Model.Grid()
		w.LinkAtRandom(random, saved)
		ok(w.grid.UnmarshalBinary(must(saved.MarshalBinary())))
		return fmt.Sprint("a load of ", moves)
	case 12:
		old, rules := w.grid, w.rules
		w.grid, w.rules, w.views, w.landmarks = old.Clone(), nil, nil, nil
		for _, r := range rules[:min(len(rules), 3)] {
			w.addView(r)
		}
		ok(old.SetCost(p, 0.125)) // which must not show in the clone
		w.time.others++
		w.time = new(clock)
		return "a clone"
	}
	return "nothing"
}

func (w *gridWorld) look(random *rand.Rand) subject[point] {
	i := random.IntN(len(w.views))
	return w.lookAt(w.views[i], w.rules[i], random.IntN(6) == 0 && len(w.Cells()) < 1000)
}

func (w *gridWorld) lookAt(view *astar.Grid, rules astar.Rules, embedded bool) subject[point] {
	s := gridSubject(w.Under(rules), view, w.landmarks...)
	s.twin = func() astar.Graph[point] { return must(w.Model.Grid().With(rules)) }
	if embedded {
		s.graph = ownGrid{view, w}
		s.twin = func() astar.Graph[point] { return ownGrid{must(w.Model.Grid().With(rules)), w} }
		s.remoteness = nil
		s.heuristics = w.landmarks
	}
	grid := w.grid
	seen := len(w.occupied)
	s.later = func() ([]point, func() subject[point]) {
		if w.grid != grid {
			return nil, nil
		}
		named := w.occupied[seen-1:]
		if embedded && len(named) > 1 { // whose edges may depend on the rule anywhere near
			named = w.Cells()
		} else if len(named) == 1 {
			named = nil
		}
		seen = len(w.occupied)
		return named, func() subject[point] { return w.lookAt(view, rules, embedded) }
	}
	return s
}

// ownGrid is searched by its own edges, and from both ends.
type ownGrid struct {
	*astar.Grid
	world *gridWorld
}

func (g ownGrid) AppendIncoming(dst []astar.Edge[point], to point) []astar.Edge[point] {
	for _, from := range g.world.Cells() {
		if _, linked := g.world.Links[[2]point{from, to}]; !linked && astar.Chebyshev.Estimate(from, to) > 1 {
			continue
		}
		for _, e := range g.AppendEdges(nil, from) {
			if e.To == to {
				dst = append(dst, astar.Edge[point]{To: from, Cost: e.Cost})
			}
		}
	}
	return dst
}
