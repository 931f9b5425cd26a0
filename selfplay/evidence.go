package selfplay

import (
	"fmt"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/rng"
	"alquerque/selfplay/internal/runstore"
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

// selection finds the pairs of a stored match or tournament that were selected by
// their outcome. The first release stored no pair that repeated an earlier one, and
// left a gap in the ids. Up to the last gap, a reused opening therefore shows only
// its unusual games, and just the first pair from each opening is a fair sample.
type selection struct {
	// lastGap is the id after the last gap, or zero.
	lastGap int64
	seen    map[seating]bool
}

type seating struct {
	black, white string
	opening      game.Position
}

// findSelection reads the ids of the dataset in dir, which need not exist.
func findSelection(dir string) (*selection, error) {
	s := &selection{seen: map[seating]bool{}}
	d, err := runstore.Stored(dir)
	if d == nil || d.Settings.Kind != matchKind && d.Settings.Kind != tournamentKind {
		return s, err
	}
	next := int64(0)
	for g, err := range d.Games() {
		if err != nil {
			return nil, err
		}
		if g.ID != next {
			s.lastGap = g.ID
		}
		next = g.ID + 1
	}
	return s, nil
}

// selected reports whether the pair that begins with g must be left out. Ask for each in order.
func (s *selection) selected(g *datasets.Game) bool {
	// The pair that ends the gap was stored for being new, too.
	if s.lastGap == 0 || g.ID > s.lastGap {
		return false
	}
	key := seating{g.Black, g.White, g.After(g.OpeningPlies)}
	again := s.seen[key]
	s.seen[key] = true
	return again
}

func selectionWarning(pairs int64) string {
	return fmt.Sprintf("Not counted: %s from reused openings. An earlier release stored such pairs only "+
		"if they differed from those before, which would bias the result.", format.Plural(pairs, "stored pair"))
}
