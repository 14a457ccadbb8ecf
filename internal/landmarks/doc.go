// Package landmarks builds the tables for the ALT heuristic. It hides how landmarks are
// chosen, and how an edit is judged to have made them unsafe.
package landmarks
