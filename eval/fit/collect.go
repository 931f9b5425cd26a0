package fit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"alquerque/datasets"
	"alquerque/internal/parallel"
)

// corpus is the samples of a fit.
type corpus struct {
	training, heldOut []sample
	// repeats counts those of the games whose pair had come before, and decisive the others that were won.
	games, repeats, decisive int
	warnings                 []string
}

const (
	fewestGames = 50
	fewestWins  = 10
)

func (c *corpus) check() error {
	besides := ""
	if c.repeats > 0 {
		besides = fmt.Sprintf(" besides %d that repeat them", c.repeats)
	}
	switch {
	case c.games-c.repeats < fewestGames:
		return fmt.Errorf("%w: a fit needs at least %d finished games, and there are %d%s", ErrTooLittleData, fewestGames, c.games-c.repeats, besides)
	case c.decisive == 0:
		return fmt.Errorf("%w: all %d games are draws, which cannot show what wins; play weaker bots or more varied openings", ErrTooLittleData, c.games)
	case c.decisive < fewestWins:
		return fmt.Errorf("%w: a fit needs at least %d won games, and there are %d", ErrTooLittleData, fewestWins, c.decisive)
	case len(c.training) < fewestGames || len(c.heldOut) == 0:
		return fmt.Errorf("%w: the games hold only %d quiet positions to fit and %d to hold out", ErrTooLittleData, len(c.training), len(c.heldOut))
	}
	return nil
}

// add adds the samples of a pair or a solved position.
func (c *corpus) add(samples []sample, heldOut, opensGroup bool) {
	if len(samples) > 0 && opensGroup {
		samples[0].opensGroup = true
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
	shares, failures := make([][]pair, len(parts)), make([]error, len(parts))
	var reporting sync.Mutex
	var done int64
	parallel.Each(options.Workers, len(parts), func(i int) {
		l := labeller{options: options, survey: surveys[parts[i].Dataset()], kept: float64(options.MaxPositions) / max(1, expected)}
		shares[i], failures[i] = readPairs(ctx, parts[i], &l, byOpening)
		reporting.Lock()
		defer reporting.Unlock()
		done += int64(parts[i].Len())
		options.Progress.Report("reading games", done, int64(games.Len()))
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	whole := join(slices.Concat(shares...))
	whole.addSolved(options.Solved)
	whole.warnings = warnings
	return whole, nil
}
