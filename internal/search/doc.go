// Package search is A* over nodes that are numbered from 0. Start at astar.go, which is the loop.
//
// A [Space] offers it a graph and some engines, and a [Search] takes one request from
// set-up to its result. The package hides the node records, the open list, the choice
// among engines and the fallback from one to the next.
//
// An [Engine] finds the successors of a node for the loop, and a [Solver] answers by means of its
// own. A search takes the first of its space's that applies, and goes on to the next if that says
// it has failed. To add an engine, implement the interface in a new file, and put it in its space's
// engineList.
//
// The hierarchy and the search from both ends do some work for every end. With many ends, a simpler
// engine is therefore tried first, for about as long as the further ends would take. The search
// from both ends fails if it misses a limit, if the reverse edges are invalid or disagree with the
// forward ones along its path, or if an edge shows that the graph is not undirected.
//
// A long search also looks back from its goals, by one node for every 64 that it expands
// (lookback.go). That soon shows if they are sealed in, or so dear to enter that the search would
// flood the map first.
//
// In the queue, an f within 8 units in the last place of the current one counts as equal to it.
// That keeps ties from flooding, and cannot add up.
package search
