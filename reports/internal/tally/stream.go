package tally

import (
	"context"
	"iter"

	"alquerque/datasets"
	"alquerque/game"
)

// Pair is the games that were played from one opening: two, or one without a partner.
type Pair struct {
	Unit
	Games []*datasets.Game
	// Hash depends on the players and moves alone. It orders pairs at random.
	Hash uint64
	// Fresh is the number of Games whose start and moves were not seen before.
	Fresh int
}

// remembered bounds the memory spent on noticing repeats. Later games are still
// compared with these, but not with each other.
const remembered = 3_000_000

// Ledger numbers pairs and notices repeats.
type Ledger struct {
	serial       int32
	games, pairs hashSet
	repeats      map[uint64]int32
}

// NewLedger returns a ledger for so many games.
func NewLedger(games int) *Ledger {
	games = min(games, remembered)
	return &Ledger{games: newHashSet(games), pairs: newHashSet(games), repeats: map[uint64]int32{}}
}

// Enter returns the next pair.
func (l *Ledger) Enter(games []*datasets.Game) Pair {
	l.serial++
	pair := Pair{Games: games, Hash: datasets.PairHash(games...), Unit: Unit{Serial: l.serial}}
	for _, g := range games {
		if !l.games.add(g.MovesHash()) {
			pair.Fresh++
		}
	}
	if l.pairs.add(pair.Hash) {
		l.repeats[pair.Hash]++
		pair.Repeat = l.repeats[pair.Hash]
	}
	return pair
}

// hashSet is an open-addressed set of hashes, in under a third of a map's memory.
type hashSet struct {
	slots []uint64 // zero is empty
	room  int
}

func newHashSet(room int) hashSet { return hashSet{make([]uint64, room+room/4+1), room} }

// add reports whether the hash was there already. A full set adds nothing.
func (s *hashSet) add(hash uint64) (seen bool) {
	hash |= 1
	for i := hash >> 1 % uint64(len(s.slots)); ; i = (i + 1) % uint64(len(s.slots)) {
		if s.slots[i] == 0 && s.room > 0 {
			s.slots[i], s.room = hash, s.room-1
			return false
		}
		if s.slots[i] == 0 || s.slots[i] == hash {
			return s.slots[i] == hash
		}
	}
}

// Decided reports whether a game has a result that was earned in play.
func Decided(g *datasets.Game) bool { return g.Result != game.Unfinished && !g.Forfeited() }

// Pairs yields a dataset's games a pair at a time, while another goroutine reads
// ahead. An error ends the sequence.
func Pairs(ctx context.Context, d *datasets.Dataset) iter.Seq2[[]*datasets.Game, error] {
	return func(yield func([]*datasets.Game, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var failure error
		parts := make(chan []*datasets.Game)
		go func() {
			defer close(parts)
			failure = readParts(ctx, d, parts)
		}()
		for games := range parts {
			for len(games) > 0 {
				n := 1
				for n < len(games) && games[n].Pair == games[0].Pair {
					n++
				}
				if !yield(games[:n:n], nil) {
					return
				}
				games = games[n:]
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}

func readParts(ctx context.Context, d *datasets.Dataset, parts chan<- []*datasets.Game) error {
	for _, part := range d.Parts() {
		games := make([]*datasets.Game, 0, part.Len())
		for g, err := range part.Games() {
			if err != nil {
				return err
			}
			g.Searches = nil
			games = append(games, g)
		}
		select {
		case parts <- games:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
