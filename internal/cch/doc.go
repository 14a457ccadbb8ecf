// Package cch is a customizable contraction hierarchy, after Dibbelt, Strasser and Wagner.
// It hides the order of the nodes, the shortcut arcs and their costs.
//
// The nodes are ranked (order.go). Then, from the lowest up, the higher neighbours of each
// are joined to one another by shortcut arcs (shape.go). Between any two nodes there is now
// a cheapest path that only goes up in rank and then only down, which a query finds
// (query.go; pairs.go and sums.go for a matrix). Which arcs there are does not depend on the costs. Customization works those
// out afterwards (hierarchy.go), and a repair follows a few edits (repair.go). It also gives exact
// estimates to guide another search (potentials.go).
package cch
