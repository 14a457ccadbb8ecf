// Package matrix gives the costs from each of some nodes to each of others, and sums along those
// paths. It hides the choice between a hierarchy, one flood and several searches.
package matrix
