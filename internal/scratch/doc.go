// Package scratch lends working memory to searches. It hides the pool, and when memory
// is too large to keep.
package scratch
