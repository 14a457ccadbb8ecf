// Package paths lists several paths on any space: the k shortest, all the cheapest, or one
// to each of the nearest goals. It hides Yen's algorithm and the graph of tied paths.
package paths
