// Package anyangle finds and shortens routes that need not follow the steps of a grid.
// It hides the tracing of lines, and the visibility graph of corners with its cache.
package anyangle
