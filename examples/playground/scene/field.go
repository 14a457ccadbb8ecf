package scene

import (
	"context"
	"fmt"
	"math"

	"github.com/astar/astar"
)

// A flowField is the way to the goal from everywhere. The player spreads it out from the
// goal, cheapest cell first.
type flowField struct {
	field   *astar.Field[astar.Point]
	cells   []astar.Point // cheapest first
	stepOf  []int32       // by cell: the step that covers it, or 0
	dearest float64
}

func (s *Scene) showField() []exhibit {
	searcher := astar.Searcher[astar.Point]{Graph: s.grid}
	field, _ := searcher.FieldTo(context.Background(), math.Inf(1), s.goal) // the goal is open, and there is no limit
	f := &flowField{field: field, stepOf: make([]int32, len(s.rows)*len(s.rows[0]))}
	for cell, cost := range field.All() {
		f.cells = append(f.cells, cell)
		f.stepOf[s.layout.index(cell)] = int32(len(f.cells))
		f.dearest = cost
	}
	return []exhibit{f}
}

func (f *flowField) steps() int { return len(f.cells) }

// covers reports whether the field has spread to a cell by the player's step.
func (f *flowField) covers(s *Scene, cell astar.Point) bool {
	step := int(f.stepOf[s.layout.index(cell)])
	return step > 0 && step <= s.step
}

func (f *flowField) tints(s *Scene) tinter {
	current := s.current(f.cells)
	return func(cell astar.Point, ground colour) colour {
		switch {
		case cell == current:
			return currentColour
		case !f.covers(s, cell):
			return ground
		}
		share := f.field.Cost(cell) / max(f.dearest, 1)
		return ground.tinted(nearColour.toward(farColour, share))
	}
}

func (f *flowField) panel(s *Scene) Panel {
	p := Panel{Title: "Flow field", Whole: s.layout.scale >= labelledFrom}
	fromStart := "From S: no path"
	path, err := f.field.Path(s.start)
	if err == nil {
		fromStart = fmt.Sprintf("From S: cost %.6g", path.Cost)
	}
	p.Caption = []string{fromStart, "One search from G covers " + counted(len(f.cells), "cell") + "."}
	if f.covers(s, s.start) {
		p.Lines = []Line{s.lineAlong(path.Nodes, routeColour)}
	}

	focus := s.focus(s.current(f.cells))
	if focus != nowhere {
		p.CloseUp = s.closeUp(focus, f.tints(s))
		p.Readout = f.readout(s, focus)
	}
	for cell := range s.detailed(labelledFrom, focus) {
		if f.covers(s, cell) {
			p.Labels = append(p.Labels, Label{At: s.layout.centre(cell), Middle: rounded(f.field.Cost(cell), 1)})
		}
	}
	for cell := range s.detailed(arrowedFrom, focus) {
		next, leads := f.field.Next(cell)
		if leads && f.covers(s, cell) {
			p.Arrows = append(p.Arrows, Arrow{From: s.layout.centre(cell), To: s.layout.centre(next)})
		}
	}
	return p
}

func (f *flowField) readout(s *Scene, cell astar.Point) string {
	next, leads := f.field.Next(cell)
	switch {
	case s.rows[cell.Y][cell.X] == wall:
		return fmt.Sprintf("%v is a wall.", cell)
	case !f.covers(s, cell):
		return fmt.Sprintf("%v has not been reached.", cell)
	case !leads:
		return fmt.Sprintf("%v is G.", cell)
	}
	return fmt.Sprintf("From %v, G costs %s, by way of %v.", cell, rounded(f.field.Cost(cell), 2), next)
}

func (f *flowField) program(s *Scene) (string, error) {
	return fmt.Sprintf(fieldProgram, goPoint(s.goal), goPoint(s.start)), nil
}

const fieldProgram = `
	s := astar.Searcher[astar.Point]{Graph: unit}
	field, err := s.FieldTo(context.Background(), math.Inf(1), %s)
	if err != nil {
		log.Fatal(err)
	}
	// For a unit on the move, field.Next gives one step at a time.
	path, err := field.Path(%s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(grid.Draw(path.Nodes))
	fmt.Printf("cost %%.6g\n", path.Cost)
`
