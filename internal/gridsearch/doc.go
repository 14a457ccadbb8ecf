// Package gridsearch holds the search spaces for a grid and for poses on one. It hides their
// engines: cell by cell, jump point search with its tables, and pose by pose.
package gridsearch
