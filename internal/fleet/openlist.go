package fleet

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// An openList is a binary heap of nodes by f.
type openList []openKey

// An openKey has f in its upper half and the node in its lower, so that one comparison orders two.
type openKey uint64

const noKey openKey = math.MaxUint64

func keyOf(f distance, id int32) openKey { return openKey(f)<<32 | openKey(id) }

func (o openList) top() int32 { return int32(o[0]) }

// holdTop keeps the top in its place, whatever is pushed, until it is replaced.
func (o openList) holdTop() { o[0] = 0 }

func (o *openList) push(key openKey) {
	*o = append(*o, 0)
	o.raise(len(*o)-1, key)
}

func (o openList) raise(hole int, key openKey) {
	for hole > 0 && key < o[(hole-1)>>1] {
		o[hole] = o[(hole-1)>>1]
		hole = (hole - 1) >> 1
	}
	o[hole] = key
}

// replaceTop is a pop and a push in one, which is quick if the key is among the least.
func (o openList) replaceTop(key openKey) {
	hole := 0
	for child := 1; child < len(o); child = 2*hole + 1 {
		child += num.OneIf(o[min(child+1, len(o)-1)] < o[child])
		if key <= o[child] {
			break
		}
		o[hole] = o[child]
		hole = child
	}
	o[hole] = key
}

func (o *openList) pop() {
	last := len(*o) - 1
	key := (*o)[last]
	*o = (*o)[:last]
	if last > 0 {
		o.replaceTop(key)
	}
}
