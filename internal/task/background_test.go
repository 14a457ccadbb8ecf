package task

import (
	"context"
	"runtime"
	"testing"

	"github.com/astar/astar/internal/threshold"
)

func TestAllocationOutlivesACallerThatGivesUp(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("one thread")
	}
	var e BackgroundAllocation
	var got int
	release := make(chan int)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := e.Await(Checkpoint{Ctx: ended}, threshold.Background, func() { got = <-release }); err != context.Canceled {
		t.Fatalf("error %v while the work is under way", err)
	}
	release <- 7
	if err := e.Await(Checkpoint{Ctx: t.Context()}, threshold.Background, func() { got = 0 }); got != 7 || err != nil {
		t.Errorf("the next caller got %v, %v", got, err)
	}
}
