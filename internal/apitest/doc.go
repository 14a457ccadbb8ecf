// Package apitest holds the tests that use the library as a program would, through its
// public API alone: cases, seeded trials against package oracle, long random sequences
// of edits and calls, pinned digests, fuzzers, and checks of the README and docs/.
//
// The trials run at a quarter of their full count, or at a tenth under -short and -race.
// ASTAR_TRIALS=1 runs the full count, and ASTAR_TRIALS=25 runs 25 times that.
//
// A test calls t.Parallel unless it measures memory or sets GOMAXPROCS.
package apitest
