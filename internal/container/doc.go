// Package container holds storage that knows nothing of graphs: a sparse table, a
// cache and some helpers for slices. It hides when they grow and what they evict.
package container
