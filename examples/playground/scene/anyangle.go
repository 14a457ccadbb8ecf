package scene

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar"
)

// An anyAngle is a route of straight legs, beside the path from cell to cell. The player
// walks it leg by leg.
type anyAngle struct {
	route astar.Path[astar.Vec] // empty if there is none
	path  astar.Path[astar.Point]

	isShortest bool
}

// cellsColour is that of the path from cell to cell.
const cellsColour = "#8fb4ee"

func positionOf(cell astar.Point) astar.Vec {
	return astar.Vec{X: float64(cell.X) + 0.5, Y: float64(cell.Y) + 0.5}
}

func (s *Scene) showAnyAngle() []exhibit {
	// Both ends are open, so all that can go wrong is that there is no path.
	route, _ := s.grid.AnyAngle(context.Background(), positionOf(s.start), positionOf(s.goal))
	path, _ := astar.Search(s.grid, s.start, s.goal, nil)
	isShortest := s.isEven() && !isHex(s.settings.moves())
	return []exhibit{&anyAngle{route: route, path: path, isShortest: isShortest}}
}

func (a *anyAngle) steps() int { return max(len(a.route.Nodes)-1, 0) }

func (a *anyAngle) tints(*Scene) tinter { return untinted }

func (a *anyAngle) panel(s *Scene) Panel {
	p := Panel{Title: "Any-angle route", Caption: []string{"In straight lines: no path", "From cell to cell: no path"}}
	if len(a.path.Nodes) > 0 {
		p.Caption[1] = fmt.Sprintf("From cell to cell: cost %.6g", a.path.Cost)
		// A search prices its steps in another way, so its own cost cannot be compared with the route's.
		if asLines := s.grid.LineCost(a.path.Nodes); asLines < math.Inf(1) {
			p.Caption[1] += fmt.Sprintf(", or %.6g if priced like the straight lines", asLines)
		}
		p.Lines = append(p.Lines, s.lineAlong(a.path.Nodes, cellsColour))
	}
	if len(a.route.Nodes) == 0 {
		return p
	}
	p.Caption[0] = fmt.Sprintf("In straight lines: cost %.6g, %s", a.route.Cost, counted(a.steps(), "leg"))
	if a.isShortest {
		p.Caption[0] += ". This is the true shortest route"
	}
	legs := min(s.step, a.steps())
	walked := Line{Colour: routeColour}
	for _, position := range a.route.Nodes[:legs+1] {
		walked.Points = append(walked.Points, s.toMiddle(s.layout.pixelOf(position)))
	}
	p.Lines = append(p.Lines, walked)
	if legs > 0 && legs < a.steps() {
		bend := a.route.Nodes[legs]
		p.Marks = []Mark{{At: walked.Points[legs], Colour: routeColour}}
		p.Readout = fmt.Sprintf("Leg %d ends at (%s, %s).", legs, rounded(bend.X, 2), rounded(bend.Y, 2))
	}
	return p
}

// isEven reports whether all the open cells cost the same.
func (s *Scene) isEven() bool {
	cost := grounds[s.rows[s.start.Y][s.start.X]].cost
	differs := func(letter byte) bool { return letter != wall && grounds[letter].cost != cost }
	return !slices.ContainsFunc(s.rows, func(row []byte) bool { return slices.ContainsFunc(row, differs) })
}

func (a *anyAngle) program(s *Scene) (string, error) {
	from := positionOf(s.start)
	to := positionOf(s.goal)
	return fmt.Sprintf(anyAngleProgram, from.X, from.Y, to.X, to.Y), nil
}

const anyAngleProgram = `
	from := astar.Vec{X: %v, Y: %v}
	to := astar.Vec{X: %v, Y: %v}
	route, err := unit.AnyAngle(context.Background(), from, to)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(route.Nodes)
	fmt.Printf("cost %%.6g\n", route.Cost)
`
