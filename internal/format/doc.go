// Package format reads and writes maps, scenarios, stored grids and prepared networks, and
// draws grids. It hides their syntax and binary layouts.
package format
