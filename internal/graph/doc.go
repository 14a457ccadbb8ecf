// Package graph is the vocabulary of graphs whose nodes are numbered from 0: arcs,
// adjacency lists, sets of nodes and disjoint sets. It hides their packing into flat arrays.
package graph
