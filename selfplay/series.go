package selfplay

import (
	"context"
	"errors"
	"iter"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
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
// pairing of bots, keeps the games in a dataset, and takes up an earlier run.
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
	writer  *datasets.Writer
	waiting *datasets.Game // the first game of a pair
	next    int64          // the id of the game to come
	stored  int64          // games with ids below this need no writing
	starts  map[game.Position]bool
	played  map[uint64]bool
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

func (s *series) settings() datasets.Settings {
	settings := s.setup.settings(s.kind, s.book)
	settings.Plan = s.plan
	return settings
}

// prepare checks the series and fills in its defaults.
func (s *series) prepare() (err error) {
	if err := s.setup.Rules.Validate(); err != nil {
		return err
	}
	if s.runner == nil {
		s.runner = Local{}
	}
	if s.book == nil {
		s.book, err = openings.Generate(openings.Options{Kind: openings.ForMatches, Seed: s.setup.Seed, Rules: s.setup.Rules})
	}
	s.starts, s.played = map[game.Position]bool{}, map[uint64]bool{}
	return err
}

func (s *series) run(ctx context.Context) (err error) {
	if s.dir != "" {
		if s.writer, err = datasets.Append(s.dir, s.settings()); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.writer.Close()) }()
		err = s.resume(ctx)
	}
	if err == nil {
		err = s.runner.Play(ctx, s.setup, s.fixtures(s.next), s.take)
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	s.RanOut = err == nil && s.next < s.games()
	return err
}

// games returns the length of the full schedule.
func (s *series) games() int64 { return 2 * s.rounds * int64(len(s.pairings)) }

func (s *series) resume(ctx context.Context) error {
	earlier, err := datasets.Open(s.dir)
	if err != nil {
		return err
	}
	for g, err := range earlier.Games() {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		// The gaps in the ids are the repeated pairs.
		if gap := (min(g.ID, s.games()) - s.next) / 2; gap > 0 {
			s.RepeatedPairs, s.Reused = s.RepeatedPairs+gap, true
		}
		if g.ID >= s.games() {
			return errEnough
		}
		s.stored = g.ID + 1
		if err := s.take(g); err != nil {
			return err
		}
	}
	return nil
}

func (s *series) deterministic() bool {
	for _, spec := range s.setup.Bots {
		if !spec.Deterministic() {
			return false
		}
	}
	return s.setup.Clock.Left == 0
}

func (s *series) fixtures(from int64) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		for id := int64(0); id == 0 || !s.deterministic(); {
			for opening := range s.book.All() {
				for seat := range 2 * len(s.pairings) {
					bots, swapped := s.pairings[seat/2], seat%2
					if id >= s.games() || id >= from && !yield(Fixture{id, id / 2, bots[swapped], bots[1-swapped], opening}) {
						return
					}
					id++
				}
			}
			if id == 0 {
				return
			}
		}
	}
}

// take receives the games in order, stored or newly played.
func (s *series) take(g *datasets.Game) error {
	if s.next = g.ID + 1; g.ID%2 == 0 {
		s.waiting = g
		return nil
	}
	pair := Pair{s.waiting, g}
	if s.waiting == nil || s.waiting.ID != g.ID-1 {
		return errors.New(s.dir + ": a game of a pair is missing, so the run cannot be taken up")
	}
	if s.isRepeat(pair) {
		s.RepeatedPairs++
		s.repeatsInARow++
		if s.RanOut = s.repeatsInARow == repeatsToGiveUp*len(s.pairings); s.RanOut {
			return errEnough
		}
		return nil
	}
	s.repeatsInARow = 0
	for _, g := range pair {
		if s.writer != nil && g.ID >= s.stored {
			if err := s.writer.Write(g); err != nil {
				return err
			}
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
	return repeat && pair[0].ID >= s.stored // half a pair on disk must get its partner
}
