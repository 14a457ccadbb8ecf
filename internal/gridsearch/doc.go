// Package gridsearch holds the search spaces for a grid and for poses on one. It hides their
// engines: cell by cell, jump point search with its tables, and pose by pose.
//
// The table of jumps takes 8 bytes a cell. A jump counts at most 255 steps, so an edit rewrites
// few. Once costs differ or there are edges, the steps worth taking take 8 more, and an edited grid
// remembers how to prune up to 14,000 windows of 3×3 cells, in at most 1.5 MB.
//
// Jump point search falls back to cell by cell if a Step rule, or a Cost rule that is not Fixed,
// touches its path; if the user's heuristic closes a cell; if it reaches no goal under Closest,
// such a rule or a counted limit; or if g passes 2^48 on uneven ground. A coarse search falls back
// if it reaches no goal within the limits.
package gridsearch
