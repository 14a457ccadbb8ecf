package astar

import (
	"context"
	"runtime"
	"testing"
)

func TestAllocationOutlivesACallerThatGivesUp(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("one thread")
	}
	var e backgroundAllocation[int]
	release := make(chan int)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.await(checkpoint{ctx: ended}, backgroundFrom, func() int { return <-release }); err != context.Canceled {
		t.Fatalf("error %v while the work is under way", err)
	}
	release <- 7
	if got, err := e.await(checkpoint{ctx: t.Context()}, backgroundFrom, func() int { return 0 }); got != 7 || err != nil {
		t.Errorf("the next caller got %v, %v", got, err)
	}
}
