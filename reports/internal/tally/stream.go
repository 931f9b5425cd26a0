package tally

import (
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/parallel"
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
	reused       Reused
}

// NewLedger returns a ledger for so many games.
func NewLedger(games int, reused Reused) *Ledger {
	games = min(games, remembered)
	return &Ledger{games: newHashSet(games), pairs: newHashSet(games), repeats: map[uint64]int32{}, reused: reused}
}

// Enter returns the next pair.
func (l *Ledger) Enter(games []*datasets.Game) Pair {
	l.serial++
	pair := Pair{Games: games, Hash: datasets.PairHash(games...), Unit: Unit{Serial: l.serial}}
	if len(l.reused) > 0 {
		pair.Opening = l.reused[datasets.OpeningHash(games...)]
	}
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

// EachPair visits a dataset's games a pair at a time, while another goroutine reads ahead.
func EachPair(ctx context.Context, d *datasets.Dataset, visit func([]*datasets.Game)) error {
	for games, err := range parallel.Map(ctx, 1, parallel.Jobs(slices.Values(d.Parts())), readPart) {
		if err != nil {
			return err
		}
		for len(games) > 0 {
			n := 1
			for n < len(games) && games[n].Pair == games[0].Pair {
				n++
			}
			visit(games[:n:n])
			games = games[n:]
		}
	}
	return ctx.Err()
}

func readPart(_ context.Context, part datasets.Part) ([]*datasets.Game, error) {
	games := make([]*datasets.Game, 0, part.Len())
	for g, err := range part.Games() {
		if err != nil {
			return nil, err
		}
		g.Searches, g.Visits = nil, nil
		games = append(games, g)
	}
	return games, nil
}
