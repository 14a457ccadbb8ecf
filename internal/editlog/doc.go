// Package editlog lets data that is derived from a graph follow edits to it. It hides
// the ring of recent edits, and the locks that let many searches catch up at once.
package editlog
