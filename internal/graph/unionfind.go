package graph

// A UnionFind tracks which of some numbered things are joined. It holds
// the parent of each; at a root, minus the size of its tree.
type UnionFind []int32

func (f *UnionFind) Add() int32 {
	*f = append(*f, -1)
	return int32(len(*f) - 1)
}

// Root does not shorten paths, as concurrent searches call it.
func (f UnionFind) Root(i int32) int32 {
	for f[i] >= 0 {
		i = f[i]
	}
	return i
}

func (f UnionFind) Merge(a, b int32) int32 {
	a, b = f.Root(a), f.Root(b)
	if a == b {
		return a
	}
	if f[a] > f[b] { // the larger tree keeps its root
		a, b = b, a
	}
	f[a] += f[b]
	f[b] = a
	return a
}
