package blocks

import (
	"image"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// workOut returns all that there is to know of a terrain's blocks, and how much of it was new.
func workOut(m *blockMap) (parts []partition, links []linkList, built int) {
	var b builder
	m.update()
	for block := range int32(len(m.blocks)) {
		parts = append(parts, *b.partitionOf(m, block))
		links = append(links, append(linkList{}, b.linksOf(m, block)...))
	}
	return parts, links, b.built
}

func TestBlocksFollowEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	costs := []float64{1, 1, 3, 0, 0.2, 50, num.Inf, num.Inf}
	for round := range 24 {
		moves := []grid.Moves{grid.Four, grid.Eight, grid.EightSqueeze, grid.HexOddColumns}[round%4]
		g, _ := grid.Build(3*side+1, 3*side, moves, func(image.Point) float64 { return costs[random.IntN(7)] })
		atLeast3 := func(_ image.Point, cost float64) float64 { return max(cost, 3) }
		view, _ := g.With([]grid.Rules{{}, {Cost: atLeast3, Fixed: true}, {Radius: 0.6}}[round%3])
		anywhere := func() image.Point { return image.Pt(random.IntN(3*side+1), random.IntN(3*side)) }
		ends := []image.Point{anywhere()}
		for range 25 {
			p := ends[random.IntN(len(ends))]
			cost := costs[random.IntN(len(costs))]
			switch random.IntN(4) {
			case 0:
				ends = append(ends, anywhere())
				_ = g.SetEdge(p, ends[len(ends)-1], cost)
			case 1:
				ends = append(ends, p.Add(grid.Steps[random.IntN(4)]))
				_ = g.SetEdge(p, ends[len(ends)-1], 4*cost) // unless that is off the grid
			case 2:
				_ = g.SetCost(p, cost)
			default:
				_ = g.SetCost(anywhere(), cost)
			}
			terrain, _ := view.Settled(task.Checkpoint{})
			parts, links, _ := workOut(mapOf(terrain))
			wantParts, wantLinks, _ := workOut(newBlockMap(terrain))
			if !reflect.DeepEqual(parts, wantParts) || !reflect.DeepEqual(links, wantLinks) {
				t.Fatalf("round %d: the blocks that were kept differ from new ones", round)
			}
		}
	}
}

func TestAnEditForgetsOnlyTheBlocksItTouches(t *testing.T) {
	g, _ := grid.Build(10*side, 10*side, grid.Eight, func(p image.Point) float64 { return float64(1 + (p.X+p.Y)%2) })
	workOut(mapOf(g.Terrain()))
	_ = g.SetCost(image.Pt(5*side+side/2, 5*side+side/2), num.Inf)
	for name, g := range map[string]*grid.Grid{"clone": g.Clone(), "grid": g} {
		if _, _, built := workOut(mapOf(g.Terrain())); built != 1+9 {
			t.Errorf("%s: %d partitions and lists of links were made again; want 1 and 9", name, built)
		}
	}
}
