package datasets

import "alquerque/internal/rng"

// OpeningHash names the independent sample that a pair, or a game without a partner,
// belongs to: its opening. Games from the start position share no opening that
// someone chose, so they belong together only if they are the same move for move.
func OpeningHash(games ...*Game) uint64 {
	p := games[0].After(games[0].OpeningPlies)
	if p == p.Rules().Start() {
		return PairHash(games...)
	}
	return rng.Derive(p.Canonical().Key(), uint64(p.Quiet()))
}
