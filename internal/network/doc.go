// Package network is a stored graph with its search space. It hides the engines for it,
// the scaling of metrics to its costs, and when its hierarchy is repaired.
package network
