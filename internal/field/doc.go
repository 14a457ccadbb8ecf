// Package field keeps the cost from every node to the nearest of some origins, on any space.
// It hides the tables, and the repair that follows an edit and may be stopped and resumed.
package field
