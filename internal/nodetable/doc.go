// Package nodetable numbers the user's nodes in the order that they are met. It hides
// the hash table, and the library's only use of package unsafe.
package nodetable
