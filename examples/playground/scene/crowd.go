package scene

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// A crowd is a fleet that keeps getting new goals. Unlike other exhibits it
// outlasts the painting of the map, and the player can only take it forward.
type crowd struct {
	units    *astar.Crowd[astar.Point]
	stations []astar.Point // the units' starts, and then their first goals
	goals    []astar.Point
	trails   [][]astar.Point // each ends where its unit is
	random   *rand.Rand

	ticks, jobs int
}

func (s *Scene) showCrowd() []exhibit {
	starts, goals, err := s.placeUnits()
	if err == nil {
		s.crowd, err = newCrowd(s.grid, starts, goals)
	}
	if err != nil {
		return apologize(err.Error())
	}
	return []exhibit{s.crowd}
}

func newCrowd(grid *astar.Grid, starts, goals []astar.Point) (*crowd, error) {
	searcher := astar.Searcher[astar.Point]{Graph: grid}
	units, err := searcher.Crowd()
	if err != nil {
		return nil, err
	}
	c := &crowd{units: units, stations: slices.Concat(starts, goals), goals: goals, random: rand.New(rand.NewPCG(1, 2))}
	for _, start := range starts {
		if _, err := units.Add(start); err != nil {
			return nil, err
		}
		c.trails = append(c.trails, []astar.Point{start})
	}
	return c, nil
}

// crowdOutlasts reports whether a state differs only in its paint, as after Undo, and buries no unit.
func (s *Scene) crowdOutlasts(next state) bool {
	sameSize := len(next.rows) == len(s.rows) && len(next.rows[0]) == len(s.rows[0])
	if s.crowd == nil || !sameSize || next.settings != s.settings || next.start != s.start || next.goal != s.goal {
		return false
	}
	return !slices.ContainsFunc(s.crowd.trails, func(trail []astar.Point) bool {
		at := trail[len(trail)-1]
		return next.rows[at.Y][at.X] == wall && s.rows[at.Y][at.X] != wall
	})
}

// tick moves the crowd on, if one is showing.
func (s *Scene) tick() error {
	s.currentExhibits()
	c := s.crowd
	if c == nil {
		return nil
	}
	for unit, goal := range c.goals {
		if err := c.units.SetGoal(unit, goal); err != nil {
			return err
		}
	}
	if err := c.units.Tick(context.Background()); err != nil {
		return err
	}
	c.ticks++
	for unit, goal := range c.goals {
		at, _ := c.units.At(unit)
		c.trails[unit] = s.trail(append(c.trails[unit], at))
		if at == goal {
			c.jobs++
		}
		if at == goal || !isOpen(s.grid, goal) {
			c.goals[unit] = c.stations[c.random.IntN(len(c.stations))]
		}
	}
	return nil
}

func (c *crowd) steps() int { return 0 }

func (c *crowd) tints(*Scene) tinter { return untinted }

func (c *crowd) panel(s *Scene) Panel {
	p := Panel{
		Title:   "Crowd of " + counted(len(c.goals), "unit"),
		Caption: []string{"Each new goal is a place where some unit began, or first went."},
		Readout: fmt.Sprintf("%s done in %s.", counted(c.jobs, "job"), counted(c.ticks, "tick")),
	}
	for unit, goal := range c.goals {
		s.drawUnit(&p, unit, c.trails[unit], goal)
	}
	return p
}

// program starts afresh, as walls may have been painted on the places where the units began.
func (c *crowd) program(s *Scene) (string, error) {
	starts, goals, err := s.placeUnits()
	return fmt.Sprintf(crowdProgram, goPoints(starts), goPoints(goals)), err
}

const crowdProgram = `
	starts := %s
	goals := %s
	s := astar.Searcher[astar.Point]{Graph: unit}
	crowd, err := s.Crowd()
	if err != nil {
		log.Fatal(err)
	}
	for _, start := range starts {
		if _, err := crowd.Add(start); err != nil {
			log.Fatal(err)
		}
	}
	stations := append(starts, goals...)
	random := rand.New(rand.NewPCG(1, 2))
	jobs := 0
	for range 1000 {
		for i, goal := range goals {
			if err := crowd.SetGoal(i, goal); err != nil {
				log.Fatal(err)
			}
		}
		if err := crowd.Tick(context.Background()); err != nil {
			log.Fatal(err)
		}
		for i, goal := range goals {
			if at, _ := crowd.At(i); at == goal {
				jobs++
				goals[i] = stations[random.IntN(len(stations))]
			}
		}
	}
	fmt.Println(jobs, "jobs done in 1000 ticks.")
`
