package selfplay

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
	"alquerque/selfplay/openings"
)

// Pair is the two games of one opening, with the colours swapped in the second.
type Pair [2]*datasets.Game

// Points returns what the player who had Black in the first game took, from 0 to 2.
func (p Pair) Points() float64 { return p[0].Result.Score(game.Black) + p[1].Result.Score(game.White) }

// Opening returns where both games began.
func (p Pair) Opening() openings.Opening {
	return openings.Opening{Start: p[0].Start, Moves: p[0].Moves[:p[0].OpeningPlies]}
}

// series is what matches and tournaments share: it gives each opening to every
// pairing of bots, keeps the games in a dataset, and resumes an earlier run.
type series struct {
	kind, plan string
	setup      Setup
	book       *openings.Book
	// pairings index the bots. The first of each has Black first.
	pairings [][2]int
	// rounds is the number of openings to play at most.
	rounds int64
	runner Runner
	dir    string
	// count is given each pair that is new evidence, in order, and may end the series.
	count func(Pair) (enough bool)

	OpeningUse
	settings datasets.Settings
	store    *runstore.Store
	waiting  *datasets.Game // the first game of a pair
	next     int64          // the id of the game to come
	starts   map[game.Position]bool
	played   map[uint64]bool
	// repeatsInARow counts the pairs since the last new one.
	repeatsInARow int
}

// OpeningUse says how far a run's openings went.
type OpeningUse struct {
	// Openings is the number of different openings played.
	Openings int `json:"openings"`
	// Reused is set if the openings ran out and were played again, which is done
	// only for bots that may play differently the second time.
	Reused bool `json:"openings_reused"`
	// RepeatedPairs is the number of pairs that repeated an earlier one move for
	// move. They are neither counted nor stored.
	RepeatedPairs int64 `json:"repeated_pairs"`
	// RanOut is set if the run ended because the openings gave no new games.
	RanOut bool `json:"openings_ran_out"`
}

// After this many repeated pairs in a row for each pairing, the bots have shown
// that they have nothing new to play.
const repeatsToGiveUp = 16

var errEnough = errors.New("enough games have been played")

// prepare checks the series and fills in its defaults.
func (s *series) prepare() (err error) {
	if err := cmp.Or(checkBots(s.setup.Bots...), s.setup.Rules.Validate(), s.setup.checkRefereeing()); err != nil {
		return err
	}
	if s.runner == nil {
		s.runner = Local{}
	}
	if s.book == nil {
		if s.book, err = openings.Generate(openings.Options{Kind: openings.ForMatches, Seed: s.setup.Seed, Rules: s.setup.Rules}); err != nil {
			return err
		}
	}
	s.settings = s.setup.settings(s.kind, s.book)
	s.settings.Plan = s.plan
	s.starts, s.played = map[game.Position]bool{}, map[uint64]bool{}
	return nil
}

func (s *series) run(ctx context.Context) error {
	return runstore.With(s.dir, s.settings, func(store *runstore.Store) error {
		s.store = store
		_, err := store.Replay(ctx, math.MaxInt, s.takeStored)
		if err == nil {
			err = s.runner.Play(ctx, s.setup, schedule(s.openings, s.pairings, s.next, s.games()), s.take)
		}
		if errors.Is(err, errEnough) {
			return nil
		}
		s.RanOut = err == nil && s.next < s.games()
		return err
	})
}

// games returns the length of the full schedule.
func (s *series) games() int64 { return 2 * s.rounds * int64(len(s.pairings)) }

func (s *series) takeStored(g *datasets.Game) error {
	// The gaps in the ids are the repeated pairs.
	if gap := (min(g.ID, s.games()) - s.next) / 2; gap > 0 {
		s.RepeatedPairs, s.Reused = s.RepeatedPairs+gap, true
	}
	if g.ID >= s.games() {
		return errEnough
	}
	return s.take(g)
}

// openings yields the book, and yields it over and over for bots that may play
// differently the second time.
func (s *series) openings(yield func(openings.Opening) bool) {
	varied := s.setup.timed() || slices.ContainsFunc(s.setup.Bots, func(spec bot.Spec) bool { return !spec.Deterministic() })
	for again := true; again; {
		again = false
		for opening := range s.book.All() {
			if !yield(opening) {
				return
			}
			again = varied
		}
	}
}

// take receives the games in order, stored or newly played.
func (s *series) take(g *datasets.Game) error {
	s.next = g.ID + 1
	if g.ID%2 == 0 {
		s.waiting = g
		return nil
	}
	pair := Pair{s.waiting, g}
	if s.waiting == nil || s.waiting.ID != g.ID-1 {
		return errors.New(s.dir + ": a game of a pair is missing, so the run cannot be resumed")
	}
	if s.isRepeat(pair) {
		s.RepeatedPairs++
		s.repeatsInARow++
		s.RanOut = s.repeatsInARow == repeatsToGiveUp*len(s.pairings)
		if s.RanOut {
			return errEnough
		}
		return nil
	}
	s.repeatsInARow = 0
	for _, g := range pair {
		if err := s.store.Add(g); err != nil {
			return err
		}
	}
	if s.count(pair) {
		return errEnough
	}
	return nil
}

// isRepeat notes a pair's opening and moves, and reports whether both are old.
func (s *series) isRepeat(pair Pair) bool {
	s.starts[pair.Opening().Position()] = true
	s.Openings = len(s.starts)
	s.Reused = s.Reused || pair[0].Pair/int64(len(s.pairings)) >= int64(s.Openings)

	hash := rng.Derive(datasets.PairHash(pair[:]...), uint64(pair[0].OpeningPlies))
	repeat := s.played[hash]
	s.played[hash] = true
	return repeat && !s.store.Replayed(pair[0]) // half a pair on disk must get its partner
}
