package oracle

import "math/big"

// ExactSum is Sum with no rounding.
func (f EdgesFunc[N]) ExactSum(nodes []N) *big.Float {
	total := new(big.Float).SetPrec(256)
	for i := 1; i < len(nodes); i++ {
		total.Add(total, big.NewFloat(f.Sum(nodes[i-1:i+1])))
	}
	return total
}

// ExactDistances is Distances with no rounding.
func (f EdgesFunc[N]) ExactDistances(start N) map[N]*big.Float {
	best := map[N]*big.Float{start: new(big.Float).SetPrec(256)}
	for queue := []N{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range f(queue[0]) {
			if d := new(big.Float).Add(best[queue[0]], big.NewFloat(e.Cost)); e.Cost < inf && (best[e.To] == nil || d.Cmp(best[e.To]) < 0) {
				best[e.To], queue = d, append(queue, e.To)
			}
		}
	}
	return best
}
