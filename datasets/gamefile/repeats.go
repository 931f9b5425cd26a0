package gamefile

import (
	"crypto/sha256"
	"fmt"
	"iter"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/sitelog"
)

// repeats lets a game through once, though a page posts it whenever it is left, and again if no answer came.
//
// Of the records that share an id, each different finished one counts, since a program may play
// one start to several ends. Without a finished one, the longest counts.
type repeats struct {
	finished map[[sha256.Size]byte]bool
	// waiting holds by id the unfinished game that a later record may replace, or nil once it has ended.
	waiting map[string]*datasets.Game
	ids     []string
	dropped int
}

func newRepeats() *repeats {
	return &repeats{finished: map[[sha256.Size]byte]bool{}, waiting: map[string]*datasets.Game{}}
}

// passes reports whether g is to be stored now.
func (r *repeats) passes(g *datasets.Game) bool {
	const shortestID = 16 // a shorter one may be a placeholder, or be shared by chance
	id := g.Tags.Get(sitelog.GameID)
	if len(id) < shortestID {
		return true
	}
	earlier, met := r.waiting[id]
	if g.Result == game.Unfinished {
		if met {
			r.dropped++
		} else {
			r.ids = append(r.ids, id)
		}
		if !met || earlier != nil && len(g.Moves) >= len(earlier.Moves) {
			r.waiting[id] = g
		}
		return false
	}
	key := sha256.Sum256(fmt.Append(nil, id, g.Start, g.Moves, g.Result))
	repeated := r.finished[key]
	if repeated || earlier != nil {
		r.dropped++
	}
	r.finished[key], r.waiting[id] = true, nil
	return !repeated
}

// unfinished yields the games that no record has ended.
func (r *repeats) unfinished() iter.Seq[*datasets.Game] {
	return func(yield func(*datasets.Game) bool) {
		for _, id := range r.ids {
			if g := r.waiting[id]; g != nil && !yield(g) {
				return
			}
		}
	}
}
