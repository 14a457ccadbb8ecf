// Package fleet moves many units that must not collide: a fleet, which makes one batch of journeys,
// and a crowd, which keeps getting new ones. It hides the solvers.
//
// Both read the graph through a roadmap (map.go), and make each tick by PIBT (move.go). Distances
// are float32, so costs steer units only to about seven digits.
//
// A fleet (job.go) gives each unit its exact distances (distance.go), finds a first solution by
// LaCAM (solve.go), and improves it by large neighbourhood search (improve.go) over SIPP (intervals.go).
//
// A crowd (crowd.go, tick.go) gives each unit one route (planning.go, router.go) that pays tolls for
// the others' (traffic.go), and measures distances only round that (guide.go). Units go back into a corridor
// in order (homing.go). A unit that stalls (progress.go) is rescued on the nodes near it (rescue.go,
// script.go), by LaCAM or else by swaps (jam.go, swaps.go).
// That work outlasts a tick that is cut short (attempts.go). The crowd follows edits (changes.go),
// and forgets what it has left behind (prune.go).
package fleet
