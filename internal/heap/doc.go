// Package heap is an indexed heap with decrease-key. It hides the array and the
// index that finds an item in it.
package heap
