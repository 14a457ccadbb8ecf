// Package fault declares the sentinel errors, so that every layer can return them.
// Package astar documents them.
package fault
