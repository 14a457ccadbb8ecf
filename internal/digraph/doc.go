// Package digraph stores the edges of a network by node number. It hides the adjacency
// arrays in both directions, and how they and the connected components follow edits.
package digraph
