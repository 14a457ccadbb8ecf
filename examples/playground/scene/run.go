package scene

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/astar/astar"
)

// A Panel is one heuristic's result, and what to draw over its picture.
type Panel struct {
	Title, Result, Default string
	Path                   []astar.Point // in pixels
	Labels                 []Label
}

// A Label is the numbers of a cell.
type Label struct {
	At      astar.Point
	G, H, F string
}

// A run is one search, recorded.
type run struct {
	panel   Panel
	path    astar.Path[astar.Point]
	hurried bool // only the path was worked out
	events  []event
}

// An event is a cell being opened or closed.
type event struct {
	step   int32
	cell   int32
	closed bool
	g, h   float32
}

// While the pointer is down on a map of more cells than this, only the path is redrawn.
const hurryAbove = 128 * 128

func (s *Scene) search(name string) *run {
	ctx, width := context.Background(), len(s.rows[0])
	searcher := astar.Searcher[astar.Point]{Graph: s.grid, Heuristic: heuristics[name], Weight: s.settings.Weight}
	// A browser's clock is coarse, so a quick search is timed many times over. The
	// faster of two tries leaves out any work that only a first search does.
	timed := func() (path astar.Path[astar.Point], summary string) {
		var err error
		least := math.Inf(1)
		for range 2 {
			start, count := time.Now(), 0
			for ; count == 0 || time.Since(start) < time.Millisecond; count++ {
				path, err = searcher.Search(ctx, s.start, s.goal)
			}
			least = min(least, time.Since(start).Seconds()*1000/float64(count))
		}
		took := fmt.Sprintf("%d expanded, %.3g ms", path.Expanded, least)
		if err != nil {
			return path, fmt.Sprintf("%v; %s", err, took)
		}
		return path, fmt.Sprintf("cost %.6g, %s", path.Cost, took)
	}
	r := &run{panel: Panel{Title: name}, hurried: s.holding != "" && width*len(s.rows) > hurryAbove}
	if r.path, r.panel.Default = timed(); r.hurried {
		return r
	}
	searcher.Plain = true
	r.path, r.panel.Result = timed()
	steps := int32(0)
	record := func(n astar.Step[astar.Point], closed bool) {
		r.events = append(r.events, event{steps, int32(n.Node.Y*width + n.Node.X), closed, float32(n.G), float32(n.H)})
	}
	r.events = make([]event, 0, 3*r.path.Expanded+1)
	searcher.Trace = func(step astar.Step[astar.Point]) {
		if steps == 0 {
			record(step, false)
		}
		steps++
		record(step, true)
		for _, n := range step.Opened {
			record(n, false)
		}
		for _, n := range step.Improved {
			record(n, false)
		}
	}
	_, _ = searcher.Search(ctx, s.start, s.goal) // the same again
	return r
}

// labelledFrom is the scale at which a cell has room for its numbers.
const labelledFrom = 40

// describe fills in a report, and returns the pictures.
func (s *Scene) describe(r *Report) (pictures [][]byte) {
	if s.runs == nil {
		for _, name := range strings.Fields(s.settings.Heuristic + " " + s.settings.Versus) {
			s.runs = append(s.runs, s.search(name))
		}
	}
	l := s.layout
	r.Settings, r.Link, r.Size, r.Scale = s.settings, s.link(), l.size, l.scale
	r.Marks = map[string]astar.Point{"start": l.centre(s.start), "goal": l.centre(s.goal), "cursor": l.centre(s.cursor)}
	for _, run := range s.runs {
		panel, latest := run.panel, make([]*event, l.cells.Dx()*l.cells.Dy())
		for i, e := range run.events {
			if int(e.step) <= s.step {
				latest[e.cell] = &run.events[i]
			}
		}
		for cell := 0; cell < len(latest) && l.scale >= labelledFrom; cell++ {
			if e := latest[cell]; e != nil {
				number := func(x float32) string { return fmt.Sprintf("%.3g", x) }
				at := l.centre(astar.Pt(cell%l.cells.Dx(), cell/l.cells.Dx()))
				panel.Labels = append(panel.Labels, Label{at, number(e.g), number(e.h), number(e.g + float32(max(s.settings.Weight, 1))*e.h)})
			}
		}
		if r.Steps = max(r.Steps, run.path.Expanded); s.step >= run.path.Expanded {
			for _, cell := range run.path.Nodes {
				panel.Path = append(panel.Path, l.centre(cell))
			}
		}
		r.Panels, pictures = append(r.Panels, panel), append(pictures, l.paint(s.rows, latest, s.step))
	}
	r.Step = min(s.step, r.Steps)
	return pictures
}
