// Package blocks plans a rough route across a grid, a block of cells at a time, much as HPA*
// does. It hides how blocks are split into parts, and which of them have been worked out.
package blocks
