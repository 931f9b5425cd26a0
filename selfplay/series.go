package selfplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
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

// The kinds of dataset that a series keeps.
const (
	matchKind      = "match"
	tournamentKind = "tournament"
)

// series is what matches and tournaments share: it gives each opening to every
// pairing of bots, keeps the games in a dataset, and resumes an earlier run.
type series struct {
	kind, plan string
	setup      Setup
	book       *openings.Book
	// pairings index the bots. The first of each has Black first.
	pairings [][2]int
	// newcomers is the number of bots, at the end of the setup's, that the dataset lacks.
	newcomers int
	// rounds is the number of pairs that a pairing plays at most.
	rounds int64
	runner Runner
	dir    string
	// count is given each pair, in order, and may end the series.
	count func(Pair) (enough bool)
	// goOn, unless nil, may take back such an end. No game is being played meanwhile.
	goOn func(context.Context) (bool, error)

	openingLog
	settings datasets.Settings
	store    *runstore.Store
	meters   meters
	waiting  *datasets.Game // the first game of a pair
	next     int64          // the id of the game to come
	// counted holds the number of pairs of each pairing.
	counted map[[2]int]int64
	// storedGames were counted from the dataset.
	storedGames int64
}

var errEnough = errors.New("enough games have been played")

// prepare checks the series and fills in its defaults.
func (s *series) prepare(ctx context.Context) (err error) {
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
	s.book = s.book.Shuffled(s.setup.Seed) // so that a run that ends early has seen a fair sample
	if s.settings, err = s.setup.settings(ctx, s.kind, s.book, s.dir); err != nil {
		return err
	}
	s.settings.Plan = s.plan
	s.openingLog, s.meters, s.counted = newOpeningLog(len(s.pairings)), newMeters(s.setup), map[[2]int]int64{}
	return nil
}

func (s *series) run(ctx context.Context) error {
	stored := s.settings
	stored.Bots = stored.Bots[:len(stored.Bots)-s.newcomers]
	return runstore.With(s.dir, stored, func(store *runstore.Store) error {
		s.store = store
		for {
			_, err := store.Replay(ctx, math.MaxInt, s.take)
			if err == nil && s.missingGames() > 0 {
				err = s.runner.Play(ctx, s.setup, s.missingFixtures(), s.take)
			}
			if !errors.Is(err, errEnough) {
				s.RanOut = err == nil && s.missingGames() > 0
				return err
			}
			if s.goOn == nil {
				return nil
			}
			if more, err := s.goOn(ctx); !more {
				return err
			}
		}
	})
}

// missingGames returns how many games of the schedule are yet to be counted.
func (s *series) missingGames() (games int64) {
	for _, pairing := range s.pairings {
		games += 2 * (s.rounds - s.counted[pairing])
	}
	return games
}

// missingFixtures yields the games that are not stored, opening by opening. It works
// on a copy of the state, because a runner reads ahead on another goroutine.
func (s *series) missingFixtures() iter.Seq[Fixture] {
	id, stored := s.next, maps.Clone(s.counted)
	var partner *Fixture
	if g := s.waiting; g != nil {
		partner = &Fixture{ID: id, Pair: g.Pair, Black: s.index(g.White), White: s.index(g.Black), Opening: Pair{g}.Opening()}
		id++
		stored[s.pairingOf(g)]++
	}
	return func(yield func(Fixture) bool) {
		if partner != nil && !yield(*partner) {
			return
		}
		id, round := id, int64(0)
		for opening := range s.openings {
			for _, pairing := range s.pairings {
				for side := 0; side < 2 && round >= stored[pairing]; side++ {
					if !yield(Fixture{ID: id, Pair: id / 2, Black: pairing[side], White: pairing[1-side], Opening: opening}) {
						return
					}
					id++
				}
			}
			round++
			if round == s.rounds {
				return
			}
		}
	}
}

func (s *series) index(name string) int {
	return slices.IndexFunc(s.settings.Bots, func(b datasets.Bot) bool { return b.Name == name })
}

func (s *series) pairingOf(g *datasets.Game) [2]int {
	a, b := s.index(g.Black), s.index(g.White)
	return [2]int{min(a, b), max(a, b)}
}

// openings yields the book, and yields it over and over for bots that may play
// differently the second time.
func (s *series) openings(yield func(openings.Opening) bool) {
	varied := s.setup.Refereeing.timed() || slices.ContainsFunc(s.setup.Bots, func(spec bot.Spec) bool { return !spec.Deterministic() })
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
	if s.pairingOf(g)[0] < 0 {
		return fmt.Errorf("%s: game %d is not between the run's bots, so the run cannot be resumed", s.dir, g.ID)
	}
	if g.ID%2 == 0 && s.waiting == nil {
		s.waiting = g
		return nil
	}
	pair, pairing := Pair{s.waiting, g}, s.pairingOf(g)
	if s.waiting == nil || s.waiting.ID != g.ID-1 {
		return errors.New(s.dir + ": a game of a pair is missing, so the run cannot be resumed")
	}
	s.waiting = nil
	if err := s.keep(pair, pairing); err != nil {
		return err
	}
	if s.counted[pairing] == s.rounds {
		return nil // the dataset holds more than was asked for
	}
	s.counted[pairing]++
	s.note(pair, pairing)
	for _, g := range pair {
		s.meters.add(g)
		if s.store.Replayed(g) {
			s.storedGames++
		}
	}
	if s.count(pair) {
		return errEnough
	}
	s.RanOut = s.onlyRepeats() && s.missingGames() > 0
	if s.RanOut {
		return errEnough
	}
	return nil
}

// keep stores a pair. A newcomer enters the manifest only with its first games, so
// that one that cannot start leaves the dataset as it was.
func (s *series) keep(pair Pair, pairing [2]int) error {
	for _, i := range pairing {
		if i >= len(s.settings.Bots)-s.newcomers {
			if err := s.store.AddBot(s.settings.Bots[i]); err != nil {
				return err
			}
		}
	}
	return cmp.Or(s.store.Add(pair[0]), s.store.Add(pair[1]))
}

// warnings says what a reader of the figures must know about the games.
func (s *series) warnings() []string {
	return append(s.OpeningUse.warnings(), s.meters.warnings()...)
}
