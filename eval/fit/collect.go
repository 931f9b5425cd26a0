package fit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/holdout"
	"alquerque/internal/parallel"
	"alquerque/internal/rng"
)

// corpus is the samples of a fit.
type corpus struct {
	training, heldOut []sample
	games, decisive   int
	warnings          []string
	// repeats counts the games left out because their pair had come before.
	repeats int
	// pairs divides the samples of a part, until join has looked for repeats.
	pairs []pairShare
}

// pairShare is what a pair of games added to a corpus.
type pairShare struct {
	hash                               uint64
	training, heldOut, games, decisive int32
}

const (
	fewestGames = 50
	fewestWins  = 10
)

func (c *corpus) check() error {
	switch {
	case c.games < fewestGames:
		return fmt.Errorf("%w: a fit needs at least %d finished games, and there are %d", ErrTooLittleData, fewestGames, c.games)
	case c.decisive == 0:
		return fmt.Errorf("%w: all %d games are draws, which cannot show what wins; play weaker bots or more varied openings", ErrTooLittleData, c.games)
	case c.decisive < fewestWins:
		return fmt.Errorf("%w: a fit needs at least %d won games, and there are %d", ErrTooLittleData, fewestWins, c.decisive)
	case len(c.training) < fewestGames || len(c.heldOut) == 0:
		return fmt.Errorf("%w: the games hold only %d quiet positions to fit and %d to hold out", ErrTooLittleData, len(c.training), len(c.heldOut))
	}
	return nil
}

// add adds the samples of a game or a solved position.
func (c *corpus) add(samples []sample, heldOut, opensPair bool) {
	if len(samples) > 0 && opensPair {
		samples[0].opensPair = true
	}
	if heldOut {
		c.heldOut = append(c.heldOut, samples...)
	} else {
		c.training = append(c.training, samples...)
	}
}

func collect(ctx context.Context, games datasets.Set, options Options) (*corpus, error) {
	surveys := map[*datasets.Dataset]*survey{}
	expected, byOpening := 0.0, true
	var warnings []string
	for _, dataset := range games {
		found, err := surveyOf(ctx, dataset, options)
		if err != nil {
			return nil, err
		}
		surveys[dataset], warnings = found, append(warnings, found.reversed.Warnings(dataset.Dir)...)
		expected += found.samplesPerGame * float64(dataset.Len())
		byOpening = byOpening && found.variedOpenings
	}
	parts := games.Parts()
	shares, failures := make([]corpus, len(parts)), make([]error, len(parts))
	var reporting sync.Mutex
	var done int64
	parallel.Each(options.Workers, len(parts), func(i int) {
		l := labeller{options: options, survey: surveys[parts[i].Dataset()], kept: float64(options.MaxPositions) / max(1, expected)}
		failures[i] = shares[i].read(ctx, parts[i], &l, byOpening)
		reporting.Lock()
		defer reporting.Unlock()
		done += int64(parts[i].Len())
		options.Progress.Report("reading games", done, int64(games.Len()))
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	seen := map[uint64]bool{}
	for i := range shares {
		shares[i].dropRepeats(seen)
	}
	whole := join(append(shares, solvedCorpus(options.Solved)))
	whole.warnings = warnings
	return whole, nil
}

func (c *corpus) read(ctx context.Context, part datasets.Part, l *labeller, byOpening bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	lastPair, lastSampled := int64(-1), int64(-1)
	for g, err := range part.Games() {
		if err != nil {
			return err
		}
		if g.Result == game.Unfinished || g.Forfeited() {
			continue
		}
		if g.Pair != lastPair {
			c.pairs, lastPair = append(c.pairs, pairShare{}), g.Pair
		}
		pair := &c.pairs[len(c.pairs)-1]
		pair.hash += rng.Derive(datasets.PairHash(g), uint64(g.OpeningPlies)) // the samples start there
		pair.games++
		if g.Result != game.Draw {
			pair.decisive++
		}
		heldOut := holdout.Number(g.Pair)
		if byOpening {
			heldOut = holdout.Opening(g.After(g.OpeningPlies))
		}
		samples := l.label(g)
		c.add(samples, heldOut, g.Pair != lastSampled)
		if len(samples) > 0 {
			lastSampled = g.Pair
		}
		if heldOut {
			pair.heldOut += int32(len(samples))
		} else {
			pair.training += int32(len(samples))
		}
	}
	c.training = slices.Clone(c.training) // drops the spare capacity
	return nil
}

// dropRepeats counts the games of a part, and removes the pairs that were seen
// before: the same games again would narrow the intervals without new evidence.
func (c *corpus) dropRepeats(seen map[uint64]bool) {
	training, heldOut := c.training, c.heldOut
	c.training, c.heldOut = training[:0], heldOut[:0]
	for _, pair := range c.pairs {
		if seen[pair.hash] {
			c.repeats += int(pair.games)
		} else {
			c.training, c.heldOut = append(c.training, training[:pair.training]...), append(c.heldOut, heldOut[:pair.heldOut]...)
			c.games, c.decisive, seen[pair.hash] = c.games+int(pair.games), c.decisive+int(pair.decisive), true
		}
		training, heldOut = training[pair.training:], heldOut[pair.heldOut:]
	}
	c.pairs = nil
}

func join(shares []corpus) *corpus {
	whole := &corpus{}
	var training, heldOut [][]sample
	for _, share := range shares {
		training, heldOut = append(training, share.training), append(heldOut, share.heldOut)
		whole.games += share.games
		whole.decisive += share.decisive
		whole.repeats += share.repeats
	}
	whole.training, whole.heldOut = slices.Concat(training...), slices.Concat(heldOut...)
	return whole
}
