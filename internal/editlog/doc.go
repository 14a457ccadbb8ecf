// Package editlog lets data that is derived from a graph follow edits to it. It hides
// the ring of recent edits, and the locks that let many searches catch up at once.
//
// An edit changes the costs and records itself in the log. Whatever is derived from the graph keeps
// a cursor there, and catches up when a search next needs it. The work goes in chunks, so that a
// context or the end of a slice can stop it. The log holds at least one edit for every 16 cells or
// edges. Data that falls further behind is rebuilt, as is data whose repair would take as long.
package editlog
