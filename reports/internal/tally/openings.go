package tally

import (
	"context"

	"alquerque/datasets"
)

// Reused numbers, from 1, the openings from which more than one pair was played.
// The keys are those of [datasets.OpeningHash].
type Reused map[uint64]int32

// mostReused bounds the memory of each Mean. Further openings share numbers. That
// keeps an interval true, since a sum of independent samples is another.
const mostReused = 1 << 13

// FindReused reads a set's games once. Knowing beforehand which openings come
// again spares every Mean from remembering all the others.
func FindReused(ctx context.Context, set datasets.Set) (Reused, error) {
	reused, seen := Reused{}, newHashSet(min(set.Len(), remembered))
	for _, d := range set {
		err := EachPair(ctx, d, func(games []*datasets.Game) {
			if opening := datasets.OpeningHash(games...); seen.add(opening) && reused[opening] == 0 {
				reused[opening] = int32(1 + len(reused)%mostReused)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return reused, nil
}
