package pebble

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func unlimited(int) bool { return true }

// randomBoard returns a tree with long corridors, and a few more edges.
func randomBoard(random *rand.Rand, nodes, loops int) [][]int32 {
	neighbours := make([][]int32, nodes)
	join := func(a, b int) {
		if a != b && !slices.Contains(neighbours[a], int32(b)) {
			neighbours[a] = append(neighbours[a], int32(b))
			neighbours[b] = append(neighbours[b], int32(a))
		}
	}
	for node := 1; node < nodes; node++ {
		if random.IntN(3) == 0 {
			join(node, random.IntN(node))
		} else {
			join(node, node-1)
		}
	}
	for range loops {
		join(random.IntN(nodes), random.IntN(nodes))
	}
	return neighbours
}

func randomNodes(random *rand.Rand, nodes, count int) (chosen []int32) {
	for _, node := range random.Perm(nodes)[:count] {
		chosen = append(chosen, int32(node))
	}
	return chosen
}

// rotations returns the positions after each cycle of pebbles that begins with a chain has gone round.
func rotations(neighbours [][]int32, at []int32, chain []int) (after [][]int32) {
	for _, to := range neighbours[at[chain[len(chain)-1]]] {
		switch next := slices.Index(at, to); {
		case next == chain[0] && len(chain) > 2:
			turned := slices.Clone(at)
			for k, pebble := range chain {
				turned[pebble] = at[chain[(k+1)%len(chain)]]
			}
			after = append(after, turned)
		case next > chain[0] && !slices.Contains(chain, next):
			after = append(after, rotations(neighbours, at, append(slices.Clip(chain), next))...)
		}
	}
	return after
}

// reachable tries every slide and rotation from every position, of up to eight pebbles.
func reachable(neighbours [][]int32, starts, goals []int32) bool {
	var first [8]int32
	copy(first[:], starts)
	seen := map[[8]int32]bool{first: true}
	for queue := [][8]int32{first}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if slices.Equal(at[:len(goals)], goals) {
			return true
		}
		for pebble := range starts {
			successors := rotations(neighbours, at[:len(starts)], []int{pebble})
			for _, to := range neighbours[at[pebble]] {
				if !slices.Contains(at[:len(starts)], to) {
					successors = append(successors, slices.Replace(slices.Clone(at[:]), pebble, pebble+1, to))
				}
			}
			for _, successor := range successors {
				var next [8]int32
				copy(next[:], successor)
				if !seen[next] {
					seen[next] = true
					queue = append(queue, next)
				}
			}
		}
	}
	return false
}

func replay(neighbours [][]int32, starts, goals []int32, slides []Slide) error {
	at := slices.Clone(starts)
	for move := range Moves(slides) {
		before := slices.Clone(at)
		for _, s := range move {
			pebble := slices.Index(before, s.From)
			if pebble < 0 || slices.Contains(move, s.reversed()) || !slices.Contains(neighbours[s.From], s.To) {
				return fmt.Errorf("%v is no move from %v", move, before)
			}
			at[pebble] = s.To
		}
		if len(slices.Compact(slices.Sorted(slices.Values(at)))) < len(at) {
			return fmt.Errorf("%v puts two pebbles on one node: %v", move, at)
		}
	}
	if !slices.Equal(at[:len(goals)], goals) {
		return fmt.Errorf("the pebbles end on %v", at)
	}
	return nil
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(4000) {
		random := rand.New(rand.NewPCG(seed, 1))
		nodes := 4 + random.IntN(5)
		neighbours := randomBoard(random, nodes, random.IntN(3))
		starts := randomNodes(random, nodes, 1+random.IntN(nodes-2))
		goals := randomNodes(random, nodes, len(starts))
		if seed%3 == 0 {
			goals = goals[:1]
		}
		slides, solved := Solve(neighbours, starts, goals, unlimited)
		hasJunction := slices.ContainsFunc(neighbours, func(ways []int32) bool { return len(ways) > 2 })
		if err := replay(neighbours, starts, goals, slides); solved && err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !solved && hasJunction && reachable(neighbours, starts, goals) {
			t.Fatalf("seed %d: no way from %v to %v on %v", seed, starts, goals, neighbours)
		}
		outcomes[solved]++
	}
	if outcomes[false] < 300 || outcomes[true] < 300 {
		t.Errorf("the jobs are lopsided: %v", outcomes)
	}
}

// shuffled returns where some pebbles are after many random slides.
func shuffled(random *rand.Rand, neighbours [][]int32, starts []int32) []int32 {
	at := slices.Clone(starts)
	for range 100_000 {
		pebble := random.IntN(len(at))
		ways := neighbours[at[pebble]]
		if to := ways[random.IntN(len(ways))]; !slices.Contains(at, to) {
			at[pebble] = to
		}
	}
	return at
}

func TestSolveUndoesAShuffle(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		nodes := 20 + random.IntN(30)
		neighbours := randomBoard(random, nodes, random.IntN(4))
		starts := randomNodes(random, nodes, 5+random.IntN(nodes-6))
		goals := shuffled(random, neighbours, starts)
		slides, _ := Solve(neighbours, starts, goals, unlimited)
		if err := replay(neighbours, starts, goals, slides); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestPebblesWithNoGoalMakeWay(t *testing.T) {
	tee := [][]int32{{1}, {0, 2}, {1, 3, 4}, {2}, {2}}
	starts, goals := []int32{0, 4}, []int32{4}
	slides, _ := Solve(tee, starts, goals, unlimited)
	if err := replay(tee, starts, goals, slides); err != nil {
		t.Error(err)
	}
}

func TestSolveStopsWhenItMaySpendNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	neighbours := randomBoard(random, 60, 2)
	starts := randomNodes(random, 60, 30)
	goals := shuffled(random, neighbours, starts)
	for _, allowed := range []int{0, 1000, 10_000} {
		spent := 0
		_, solved := Solve(neighbours, starts, goals, func(work int) bool {
			spent += work
			return spent <= allowed
		})
		if solved || spent > allowed+1000 {
			t.Errorf("with %d allowed: solved is %v after %d", allowed, solved, spent)
		}
	}
}

// The pair are often far apart, and have one place to pass.
func TestALongLoopTakesLittleWork(t *testing.T) {
	const loop = 60
	neighbours := make([][]int32, loop+1)
	for node := range int32(loop) {
		neighbours[node] = []int32{(node + loop - 1) % loop, (node + 1) % loop}
	}
	neighbours[0] = append(neighbours[0], loop)
	neighbours[loop] = []int32{0}
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 4))
		starts, goals := randomNodes(random, loop, 18), randomNodes(random, loop, 18)
		spent := 0
		slides, _ := Solve(neighbours, starts, goals, func(work int) bool {
			spent += work
			return spent < 400_000
		})
		if err := replay(neighbours, starts, goals, slides); err != nil {
			t.Errorf("seed %d, after work of %d: %v", seed, spent, err)
		}
	}
}
