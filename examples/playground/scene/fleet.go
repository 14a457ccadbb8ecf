package scene

import (
	"context"
	"errors"
	"fmt"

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
	starts, goals, err := s.placeUnits()
	if err != nil {
		return apologize(err.Error())
	}
	f := &fleet{starts: starts, goals: goals, maxExpanded: fleetEffort / units}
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
	case !s.grid.Connected(s.start, s.goal):
		f.outcome = "There is no path from S to G."
	case errors.Is(err, astar.ErrNoPath):
		f.outcome = "There is no way for these units to get past each other. Lower Units, or clear some walls."
	default:
		f.outcome = "The search gave up, though there may be a way. Lower Units, or clear some walls."
	}
	return []exhibit{f}
}

func (f *fleet) steps() int { return f.ticks }

func (f *fleet) tints(*Scene) tinter { return untinted }

func (f *fleet) panel(s *Scene) Panel {
	p := Panel{Title: "Fleet of " + counted(len(f.starts), "unit"), Caption: []string{f.outcome}}
	tick := min(s.step, f.ticks)
	arrived := 0
	for unit, goal := range f.goals {
		route := f.starts[unit : unit+1]
		if len(f.paths) > 0 {
			nodes := f.paths[unit].Nodes
			route = nodes[:min(tick+1, len(nodes))]
		}
		if route[len(route)-1] == goal {
			arrived++
		}
		s.drawUnit(&p, unit, s.trail(route), goal)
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
