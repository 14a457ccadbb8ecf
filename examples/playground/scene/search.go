package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/astar/astar"
)

// A search is A* under one heuristic, recorded.
type search struct {
	heuristic string
	caption   []string
	path      astar.Path[astar.Point]
	recording
}

func (s *Scene) showSearches() []exhibit {
	exhibits := []exhibit{s.search(s.settings.Heuristic)}
	if s.settings.Versus != "" {
		exhibits = append(exhibits, s.search(s.settings.Versus))
	}
	return exhibits
}

func (s *Scene) search(heuristic string) *search {
	result := &search{heuristic: heuristic, recording: newRecording(s.layout)}
	searcher := &astar.Searcher[astar.Point]{Graph: s.grid, Heuristic: heuristics[heuristic], Weight: s.settings.Weight}
	quick := s.timeSearch(searcher)
	quickLine := "The library's default: " + quick.String()
	if s.hurried() {
		result.path = quick.path
		result.caption = []string{"Let go to see the cells that A* expands.", quickLine}
		return result
	}

	searcher.Plain = true
	if errors.Is(quick.err, astar.ErrNoPath) {
		searcher.Graph = s.unsurveyedGrid()
	}
	drawn := s.timeSearch(searcher)
	searcher.Trace = result.record
	result.path, _ = searcher.Search(context.Background(), s.start, s.goal) // drawn has the same error
	result.caption = []string{"Plain A*, as drawn: " + drawn.String(), quickLine}
	if len(result.events) > 0 {
		result.caption = append(result.caption, s.explainEstimate(heuristic, result.events[0].h))
	}
	return result
}

// unsurveyedGrid returns the map with walls that a search learns of only as it meets
// them. A grid knows its regions and refuses a walled-off goal at once, which would leave
// nothing to watch.
func (s *Scene) unsurveyedGrid() *astar.Grid {
	// Nothing is dearer than mud, so the heuristic is scaled as it is on the real map.
	hidden := func(letter byte) float64 { return min(grounds[letter].cost, grounds[mud].cost) }
	reveal := func(cell astar.Point, _ float64) float64 { return grounds[s.rows[cell.Y][cell.X]].cost }
	// Neither can fail, as s.grid was made of the same rows and settings.
	grid, _ := astar.GridFromMatrix(s.rows, s.settings.moves(), hidden)
	unit, _ := grid.With(astar.Rules{Cost: reveal, Size: s.settings.Size})
	return unit
}

// A timing is the outcome of a search, and how long it took.
type timing struct {
	path astar.Path[astar.Point]
	err  error
	took time.Duration
}

// timeSearch repeats a quick search many times, as a browser's clock is coarse. The faster
// of two tries leaves out any work that only a first search does.
func (s *Scene) timeSearch(searcher *astar.Searcher[astar.Point]) timing {
	const tooSlowToRepeat = 300 * time.Millisecond
	t := timing{took: math.MaxInt64}
	for range 2 {
		began := time.Now()
		count := 0
		for count == 0 || time.Since(began) < time.Millisecond {
			t.path, t.err = searcher.Search(context.Background(), s.start, s.goal)
			count++
		}
		t.took = min(t.took, time.Since(began)/time.Duration(count))
		if t.took > tooSlowToRepeat {
			break
		}
	}
	return t
}

func (t timing) String() string {
	outcome := fmt.Sprintf("cost %.6g", t.path.Cost)
	if t.err != nil { // the ends are open and there is no limit, so nothing else can go wrong
		outcome = "no path"
	}
	return fmt.Sprintf("%s, %d expanded, %s\u00a0ms", outcome, t.path.Expanded, rounded(t.took.Seconds()*1000, 3))
}

// explainEstimate says what h is, given its value at the start. The library scales a
// metric to the moves and to the cheapest ground.
func (s *Scene) explainEstimate(heuristic string, h float64) string {
	moves := s.settings.moves()
	metric, chosen := heuristics[heuristic].(astar.Metric)
	if !chosen {
		metric = metricFor(moves)
	}
	measure := fmt.Sprintf("the %v distance to G", metric)
	distance := metric.Estimate(s.start, s.goal)
	switch {
	case metric == astar.Zero:
		return "h is 0 everywhere, which makes this Dijkstra's algorithm."
	case isHex(moves) && chosen:
		return "h is " + measure + ", scaled to hexagons so that it never overestimates."
	case isHex(moves):
		measure = "the number of steps to G on open ground"
		distance = float64(moves.Distance(s.start, s.goal))
	}
	scale := rounded(h/distance, 3)
	if scale == "1" {
		return "h is " + measure + "."
	}
	return "h is " + scale + " × " + measure + ", so as never to overestimate."
}

// metricFor returns the metric that the library picks on square cells.
func metricFor(moves astar.Moves) astar.Metric {
	switch {
	case moves == astar.Four:
		return astar.Manhattan
	case moves&astar.UnitDiagonals != 0:
		return astar.Chebyshev
	}
	return astar.Octile
}

func formula(weight float64) string {
	if weight == 1 {
		return "g + h"
	}
	return fmt.Sprintf("g + %v × h", weight)
}

func (r *search) steps() int { return len(r.closed) }

func (r *search) tints(s *Scene) tinter {
	r.replay(s.step)
	current := s.current(r.closed)
	return func(cell astar.Point, ground colour) colour {
		e := r.latestAt(cell)
		switch {
		case e == nil:
			return ground
		case cell == current:
			return currentColour
		case e.closed:
			return ground.tinted(closedColour)
		}
		return ground.tinted(openColour)
	}
}

func (r *search) panel(s *Scene) Panel {
	r.replay(s.step)
	p := Panel{Title: "Heuristic: " + r.heuristic, Caption: r.caption, Whole: s.layout.scale >= labelledFrom}
	if s.step >= r.steps() && len(r.path.Nodes) > 0 {
		p.Lines = []Line{s.lineAlong(r.path.Nodes, routeColour)}
	}
	current := s.current(r.closed)
	if current != nowhere && s.settings.Size > 1 {
		p.Marks = []Mark{{At: s.middle(current), Colour: "#b98900", Hollow: true}}
	}
	focus := s.focus(current)
	if focus != nowhere {
		p.CloseUp = s.closeUp(focus, r.tints(s))
		p.Readout = r.readout(s, focus)
	}
	for cell := range s.detailed(labelledFrom, focus) {
		e := r.latestAt(cell)
		if e != nil {
			p.Labels = append(p.Labels, Label{
				At:     s.layout.centre(cell),
				Left:   rounded(e.g, 1),
				Right:  rounded(e.h, 1),
				Middle: rounded(e.f(s.settings.Weight), 1),
			})
		}
	}
	return p
}

func (r *search) readout(s *Scene, cell astar.Point) string {
	e := r.latestAt(cell)
	status := "open"
	switch {
	case s.rows[cell.Y][cell.X] == wall:
		return fmt.Sprintf("%v is a wall.", cell)
	case e == nil:
		return fmt.Sprintf("%v has not been reached.", cell)
	case cell == s.current(r.closed):
		status = "being expanded"
	case e.closed:
		status = "closed"
	}
	weight := s.settings.Weight
	return fmt.Sprintf("%v is %s: g = %s, h = %s, f = %s = %s.",
		cell, status, rounded(e.g, 2), rounded(e.h, 2), formula(weight), rounded(e.f(weight), 2))
}

func (r *search) program(s *Scene) (string, error) {
	heuristic := "nil"
	if heuristics[r.heuristic] != nil {
		heuristic = "astar." + r.heuristic
	}
	return fmt.Sprintf(searchProgram, heuristic, s.settings.Weight, goPoint(s.start), goPoint(s.goal)), nil
}

const searchProgram = `
	// Plain goes cell by cell, as the page shows. Leave it out for speed.
	s := astar.Searcher[astar.Point]{Graph: unit, Heuristic: %s, Weight: %v, Plain: true}
	path, err := s.Search(context.Background(), %s, %s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(grid.Draw(path.Nodes))
	fmt.Printf("cost %%.6g, %%d expanded\n", path.Cost, path.Expanded)
`
