// Package check tests a heuristic against the true costs. It hides the flood that finds
// them, and what is allowed for rounding.
package check
