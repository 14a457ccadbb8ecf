package editlog

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/task"
)

// A mirror copies some costs, one in each chunk.
type mirror struct {
	costs, copied []float64
	pending       []int32
	restarts      int
}

func (m *mirror) Restart() {
	m.restarts++
	m.pending = nil
	for i := range m.costs {
		m.pending = append(m.pending, int32(i))
	}
}

func (m *mirror) Follow(edits []Edit) bool {
	for _, e := range edits {
		m.pending = append(m.pending, e.Node)
	}
	return true
}

func (m *mirror) Advance() (bool, error) {
	i := m.pending[0]
	m.pending = m.pending[1:]
	m.copied[i] = m.costs[i]
	return len(m.pending) == 0, nil
}

func TestLazyFollowsEditsAcrossPauses(t *testing.T) {
	const size, rounds = 16, 200
	random := rand.New(rand.NewPCG(1, 1))
	var log Log
	var lazy Lazy
	m := &mirror{costs: make([]float64, size), copied: make([]float64, size)}
	for round := range rounds {
		i := random.Int32N(size)
		if round%50 == 49 {
			log.RecordEverything()
		} else {
			log.Record(Edit{CostKey: CostKey{Node: i}}, size)
		}
		m.costs[i] = random.Float64()
		if lazy.Current(&log) {
			t.Fatalf("round %d: an edit went unnoticed", round)
		}
		var c task.Checkpoint
		if round%3 != 0 {
			c.Meter = &task.Meter{PauseAt: 1}
		}
		err := lazy.Need(c, &log, m)
		paused := err == task.ErrPaused && c.Meter != nil
		if !paused && (err != nil || !slices.Equal(m.copied, m.costs)) {
			t.Fatalf("round %d: %v, %v; want %v", round, m.copied, err, m.costs)
		}
	}
	if want := 1 + rounds/50; m.restarts != want {
		t.Errorf("%d restarts, want %d", m.restarts, want)
	}
}
