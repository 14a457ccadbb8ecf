package scene

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// A fleet is many units that never collide. The player moves them tick by tick.
type fleet struct {
	starts, goals []astar.Point
	maxExpanded   int
	rounds        int

	paths   []astar.Path[astar.Point] // nil if there is no solution
	ticks   int
	outcome string
}

const (
	// fleetEffort is how many moves of single units to try, so that an impossible job ends soon.
	fleetEffort = 1_000_000
	// fleetMemory is how many distances to store: a browser gives a page little room.
	fleetMemory = 1 << 26
)

func (s *Scene) showFleet() []exhibit {
	units := s.settings.Units
	inReach := newFlood(s.grid)
	room := len(inReach.fill(s.start))
	if room < units {
		return apologize(fmt.Sprintf("The walls around S leave room for only %s. Lower Units, or clear some walls.", counted(room, "unit")))
	}
	f := &fleet{
		starts:      s.scatter(s.start, inReach, 1),
		goals:       s.scatter(s.goal, inReach, 2),
		maxExpanded: fleetEffort / units,
	}
	if !s.isLarge() {
		f.rounds = units
	}
	searcher := astar.Searcher[astar.Point]{Graph: s.grid, MaxExpanded: f.maxExpanded, MaxNodes: fleetMemory}
	paths, err := searcher.Fleet(context.Background(), f.starts, f.goals, astar.FleetOptions{Rounds: f.rounds})
	f.paths = paths
	cost := 0.0
	for _, path := range paths {
		f.ticks = max(f.ticks, len(path.Nodes)-1)
		cost += path.Cost
	}
	switch {
	case len(paths) > 0: // a limit met while improving a solution leaves a good one
		f.outcome = fmt.Sprintf("All arrive by tick %d, at cost %.6g in all", f.ticks, cost)
	case !inReach.covers(s.goal):
		f.outcome = "There is no path from S to G."
	case errors.Is(err, astar.ErrNoPath):
		f.outcome = "There is no way for these units to get past each other. Lower Units, or clear some walls."
	default:
		f.outcome = "The search gave up, though there may be a way. Lower Units, or clear some walls."
	}
	return []exhibit{f}
}

// scatter returns a cell for each unit: first, and then random ones in reach. Each unit
// has random numbers of its own, so that an edit to the map leaves most where they were.
func (s *Scene) scatter(first astar.Point, inReach *flood, seed uint64) []astar.Point {
	size := s.layout.cells.Size()
	cells := []astar.Point{first}
	for unit := 1; unit < s.settings.Units; unit++ {
		random := rand.New(rand.NewPCG(seed, uint64(unit)))
		cell := first
		for !inReach.covers(cell) || slices.Contains(cells, cell) {
			cell.X = random.IntN(size.X)
			cell.Y = random.IntN(size.Y)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (f *fleet) steps() int { return f.ticks }

func (f *fleet) tints(*Scene) tinter { return untinted }

// unitColour goes round the hues by the golden angle, which keeps any few of them apart.
func unitColour(unit int) string {
	hue := unit * 137 % 360
	lightness := 50 - unit/3%2*20 // every third unit has much the same hue
	return fmt.Sprintf("hsl(%d 70%% %d%%)", hue, lightness)
}

func (f *fleet) panel(s *Scene) Panel {
	p := Panel{Title: "Fleet of " + counted(len(f.starts), "unit"), Caption: []string{f.outcome}}
	tick := min(s.step, f.ticks)
	// Whole routes would be a tangle, so each unit leaves a short trail.
	trailLength := max(len(s.rows)/5, 3)
	arrived := 0
	for unit, at := range f.starts {
		colour := unitColour(unit)
		if len(f.paths) > 0 {
			nodes := f.paths[unit].Nodes
			now := min(tick, len(nodes)-1)
			at = nodes[now]
			p.Lines = append(p.Lines, s.lineAlong(nodes[max(now-trailLength, 0):now+1], colour))
			if now == len(nodes)-1 {
				arrived++
			}
		}
		p.Marks = append(p.Marks,
			Mark{At: s.middle(f.goals[unit]), Colour: colour, Hollow: true},
			Mark{At: s.middle(at), Colour: colour})
	}
	if len(f.paths) > 0 {
		p.Readout = fmt.Sprintf("Tick %d: %d of %d at their goals.", tick, arrived, len(f.starts))
	}
	return p
}

func (f *fleet) program(*Scene) (string, error) {
	return fmt.Sprintf(fleetProgram, goPoints(f.starts), goPoints(f.goals), f.maxExpanded, fleetMemory, f.rounds), nil
}

const fleetProgram = `
	starts := %s
	goals := %s
	s := astar.Searcher[astar.Point]{Graph: unit, MaxExpanded: %d, MaxNodes: %d}
	paths, err := s.Fleet(context.Background(), starts, goals, astar.FleetOptions{Rounds: %d})
	// A limit that is met while improving a solution still leaves a good one.
	if len(paths) == 0 {
		log.Fatal(err)
	}
	ticks := 0
	cost := 0.0
	for _, path := range paths {
		fmt.Println(path.Nodes)
		ticks = max(ticks, len(path.Nodes)-1)
		cost += path.Cost
	}
	fmt.Printf("All arrive by tick %%d, at cost %%.6g in all\n", ticks, cost)
`
