// Package network is a stored graph with its search space. It hides the engines for it,
// the scaling of metrics to its costs, and when its hierarchy is repaired.
//
// The hierarchy falls back to a search, which it then guides, if a view's rule touches its route.
// It also does if it finds no path under Closest, or a sum may have overflowed. Passing through
// nodes falls back if it misses a counted limit.
package network
