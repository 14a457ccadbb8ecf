// Package task is for long work. It hides how that is stopped by a context, paused
// at the end of a slice, and shared among the cores.
package task
