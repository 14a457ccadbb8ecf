package main

import (
	"context"
	"fmt"
	"math"

	"github.com/astar/astar"
)

// This file works out the quickest drive between every two stops.

// A drive is one cell of that table. Its cost is +Inf if there is none.
type drive struct {
	cost            float64 // the seconds, and any penalties
	seconds, metres float64
}

// snapStops puts each on a road that can be both reached and left.
func (r *router) snapStops(stops []stop, maxGap float64) ([]place, error) {
	isInMain := func(i int) bool { return r.main.reaches[i] && r.main.reachedFrom[i] }
	places := make([]place, len(stops))
	for i, s := range stops {
		var err error
		places[i], err = r.snap(s.at, maxGap, isInMain)
		if err != nil {
			return nil, fmt.Errorf("line %d: %q: %w", s.line, s.name, err)
		}
	}
	return places, nil
}

// table returns the drives by start and then goal. A place may be left and entered in
// several ways, so it has several rows and columns of the library's matrix.
func (r *router) table(ctx context.Context, places []place, rules terms) ([][]drive, error) {
	trips := make([]trip, len(places))
	var starts, goals []state
	for i, p := range places {
		trips[i] = r.newTrip(p.spots, p.spots, rules)
		starts = append(starts, trips[i].query.Starts...)
		goals = append(goals, trips[i].query.Goals...)
	}
	m, err := r.matrix(ctx, starts, goals, rules)
	if err != nil {
		return nil, err
	}
	drives := make([][]drive, len(places))
	row := 0
	for i, from := range trips {
		column := 0
		for j, to := range trips {
			best := r.quickestOf(m, from, row, to, column)
			direct, seconds := r.directRoute(places[i].spots, places[j].spots, rules.avoidTolls)
			if seconds <= best.cost {
				metres, _ := direct.total()
				best = drive{seconds, seconds, metres}
			}
			drives[i] = append(drives[i], best)
			column += len(to.goals)
		}
		drives[i][i] = drive{} // even on a toll road
		row += len(from.starts)
	}
	return drives, nil
}

// A matrix is between states.
type matrix struct{ costs, seconds, metres [][]float64 }

func (r *router) matrix(ctx context.Context, starts, goals []state, rules terms) (m matrix, err error) {
	entered := func(edge int) segment { return r.segments[r.turns[edge].to.segment] }
	searcher := astar.Searcher[state]{Graph: r.networkUnder(rules)}
	m.costs, m.metres, err = searcher.MatrixAlong(ctx, starts, goals, func(edge int) float64 { return entered(edge).metres })
	if err != nil {
		return matrix{}, err
	}
	_, m.seconds, err = searcher.MatrixAlong(ctx, starts, goals, func(edge int) float64 { return entered(edge).seconds })
	return m, err
}

// quickestOf looks at the starts of one trip and the goals of another, which begin at some row and column.
func (r *router) quickestOf(m matrix, from trip, row int, to trip, column int) drive {
	best := drive{cost: math.Inf(1)}
	for a, start := range from.starts {
		for b, goal := range to.goals {
			i, j := row+a, column+b
			cost := from.query.StartCosts[a] + m.costs[i][j] + to.query.GoalCosts[b]
			if cost < best.cost {
				first, last := r.segments[start.segment], r.segments[goal.segment]
				best = drive{
					cost:    cost,
					seconds: (1-start.share)*first.seconds + m.seconds[i][j] + goal.share*last.seconds,
					metres:  (1-start.share)*first.metres + m.metres[i][j] + goal.share*last.metres,
				}
			}
		}
	}
	return best
}
