// Package implicit is the search space for a graph of the user's, whose edges are known only
// by asking. It hides all of that which need not see the node type: when the heuristic is
// asked, the check on a graph that claims to be undirected, and the costs of a path's steps.
package implicit
