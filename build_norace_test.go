//go:build !race

package astar_test

const raceDetector = false
