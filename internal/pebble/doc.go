// Package pebble solves pebble motion: pebbles stand on the nodes of an undirected graph,
// and each has a goal. One slides to an empty neighbour, or those on a full cycle rotate. It hides how they pass each other.
//
// A search over where every pebble is takes exponential time. This one first fills the goals with
// any pebbles (layout.go), and then puts those in order by swaps (swap.go, search.go). Kornhauser, Miller and
// Spirakis (1984) showed that with two empty nodes such swaps reach every order that slides can,
// except on a plain cycle. The solutions are far from the shortest.
package pebble
