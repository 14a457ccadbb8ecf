package fleet

import (
	"context"

	"github.com/astar/astar/internal/task"
)

// This file keeps the work of a rescue when its tick is cut short. The next call begins the rescue
// again and meets the same jams, unless the crowd or the graph has changed there.

// attempts are those of the latest rescue, in order.
type attempts struct {
	made  []*attempt
	taken int // of those, since the rescue last began
}

// An attempt is a jam that is being solved, or has been.
type attempt struct {
	jam        *jam
	background task.Background
	ctx        context.Context // of the work, which may outlast the tick's
	cancel     context.CancelFunc
	outcome    outcome
}

func (a *attempts) rewind() { a.taken = 0 }

// solve takes up the next attempt if it was for the same jam, and else starts one.
func (a *attempts) solve(ctx context.Context, j *jam) (outcome, error) {
	if a.taken == len(a.made) || !a.made[a.taken].jam.equal(j) {
		a.dropFrom(a.taken)
		fresh := &attempt{jam: j}
		fresh.ctx, fresh.cancel = context.WithCancel(context.Background())
		a.made = append(a.made, fresh)
	}
	next := a.made[a.taken]
	err := next.background.Await(task.Checkpoint{Ctx: ctx}, func() { next.outcome = j.solve(next.ctx) })
	if err != nil {
		return outcome{}, err
	}
	a.taken++
	return next.outcome, nil
}

// dropFrom stops and forgets all but the first attempts.
func (a *attempts) dropFrom(first int) {
	for _, old := range a.made[first:] {
		old.cancel()
	}
	clear(a.made[first:])
	a.made = a.made[:first]
}
