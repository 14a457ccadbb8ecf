package oracle

import (
	"math/rand/v2"
)

func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 99)) }

func Pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
