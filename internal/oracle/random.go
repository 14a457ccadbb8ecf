package oracle

import (
	"math/rand/v2"
)

// Seeded returns a source that gives the same numbers on every platform.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 99)) }

// Pick draws one element.
func Pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
