package datasets

import (
	"hash/fnv"

	"alquerque/internal/rng"
)

// MovesHash is equal for games with the same start and moves, whoever played them.
func (g *Game) MovesHash() uint64 {
	hash := rng.Derive(g.Start.Key(), uint64(g.Start.Quiet()))
	for _, m := range g.Moves {
		hash = rng.Mix(hash + (uint64(m.Taken())<<16 | uint64(m.From())<<8 | uint64(m.To())))
	}
	return hash
}

// PairHash recognises a pair that was played before. It covers the games' starts,
// moves, players and results, but not where their openings end. It is a sum over
// the games, so their order does not matter and it can be taken a game at a time.
func PairHash(games ...*Game) (hash uint64) {
	for _, g := range games {
		hash += rng.Derive(g.MovesHash(), nameHash(g.Black), nameHash(g.White), uint64(g.Result))
	}
	return hash
}

func nameHash(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return hash.Sum64()
}
