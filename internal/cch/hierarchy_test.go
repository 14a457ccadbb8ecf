package cch

import (
	"image"
	"testing"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/task"
)

// A roadMap numbers its points in the order that they are met.
type roadMap struct {
	digraph.Store
	ids nodetable.Table[image.Point]
}

func (n *roadMap) addTwoWay(a, b image.Point, cost float64) {
	n.BeginAddition()
	from := n.ids.Intern(a)
	n.Cover(from)
	to := n.ids.Intern(b)
	n.Cover(to)
	n.AddEdge(from, to, cost)
	n.AddEdge(to, from, cost)
}

func lattice(side, bends int) *roadMap {
	n := new(roadMap)
	for line := 0; line <= side*bends; line += bends {
		for along := range side * bends {
			n.addTwoWay(image.Pt(along, line), image.Pt(along+1, line), float64(1+(along*7+line)%5))
			n.addTwoWay(image.Pt(line, along), image.Pt(line, along+1), float64(1+(along+line*3)%7))
		}
	}
	return n
}

func prepare(t *testing.T, n *digraph.Store) *Hierarchy {
	t.Helper()
	order, err := OrderNodes(t.Context(), n.Size(), n.Edges, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	h, err := Build(task.Checkpoint{}, n, order)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestHierarchyIsSmallAndShallow(t *testing.T) {
	var line roadMap
	for x := range 20_000 {
		line.addTwoWay(image.Pt(x, 0), image.Pt(x+1, 0), 1)
	}
	for name, c := range map[string]struct {
		network      *roadMap
		arcs, height int
	}{"streets": {lattice(40, 1), 18, 150}, "bends": {lattice(20, 8), 3, 90}, "line": {&line, 3, 60}} {
		if s := prepare(t, &c.network.Store); len(s.heads) > c.arcs*len(s.RankOf) || s.height > c.height {
			t.Errorf("%s: %d shortcut arcs for %d nodes, %d high", name, len(s.heads), len(s.RankOf), s.height)
		}
	}
}

func TestEstimateSharesWorkAmongAnyNumberOfGoals(t *testing.T) {
	h := prepare(t, &lattice(10, 2).Store)
	var goals GoalPotentials
	var held [3][30]*Potentials
	for round := range held {
		for goal := range held[round] {
			held[round][goal] = goals.To(int32(goal), h)
		}
	}
	if held[1] != held[2] || len(goals.byGoal.Entries) != 30 {
		t.Errorf("%d goals are held", len(goals.byGoal.Entries))
	}
}
