// Package search is A* over nodes that are numbered from 0. Start at astar.go, which is the loop.
//
// A [Space] offers it a graph and some engines, and a [Search] takes one request from
// set-up to its result. The package hides the node records, the open list, the choice
// among engines and the fallback from one to the next.
package search
