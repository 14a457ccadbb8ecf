package astar

import (
	"context"
	"runtime"
	"testing"
)

func TestErrandOutlivesACallerThatGivesUp(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("one thread")
	}
	var e errand[int]
	release := make(chan int)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.await(pace{ctx: ended}, errandCells, func() int { return <-release }); err != context.Canceled {
		t.Fatalf("error %v while the work is under way", err)
	}
	release <- 7
	if got, err := e.await(pace{ctx: t.Context()}, errandCells, func() int { return 0 }); got != 7 || err != nil {
		t.Errorf("the next caller got %v, %v", got, err)
	}
}
