// Package alternatives finds routes that differ from the best and are still sensible. It
// hides the search for via nodes, and the tests of stretch, sharing and local optimality.
package alternatives
