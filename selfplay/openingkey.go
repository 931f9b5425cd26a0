package selfplay

import (
	"alquerque/datasets"
	"alquerque/internal/rng"
	"alquerque/stats"
)

// openingKey names the independent sample that a pair, or a game without a partner,
// belongs to: its opening. Games from the start position share no opening that
// someone chose, so they belong together only if they are the same move for move.
func openingKey(games ...*datasets.Game) stats.OpeningKey {
	p := games[0].After(games[0].OpeningPlies)
	if p == p.Rules().Start() {
		return stats.OpeningKey(datasets.PairHash(games...))
	}
	return stats.OpeningKey(rng.Derive(p.Canonical().Key(), uint64(p.Quiet())))
}
