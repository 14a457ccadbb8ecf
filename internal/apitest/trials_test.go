package apitest

import (
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/astar/astar/internal/oracle"
)

var raceDetector = func() bool {
	info, _ := debug.ReadBuildInfo()
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// brief reports whether to run the fewest trials, and to leave out what is slow.
func brief() bool {
	_, asked := trialFactor()
	return !asked && (testing.Short() || raceDetector)
}

func trialFactor() (factor int, asked bool) {
	factor, err := strconv.Atoi(os.Getenv("ASTAR_TRIALS"))
	return factor, err == nil
}

// trials returns how many of a full count of trials to run: a quarter, a tenth in a
// brief run, or the count times $ASTAR_TRIALS.
func trials(count int) int {
	if factor, asked := trialFactor(); asked {
		return count * factor
	}
	if brief() {
		return max(count/10, 1)
	}
	// Many tests take the kinds of moves in turn, and a default run must meet each.
	return max(count/4, min(count, len(oracle.EveryMoves)))
}
