package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/selfplay"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// sprtFlags describe a sequential test.
type sprtFlags struct {
	bounds, model string
	alpha, beta   float64
	command       *cobra.Command
}

func (f *sprtFlags) addTo(command *cobra.Command, defaultBounds, usage string) {
	f.command = command
	command.Flags().StringVar(&f.bounds, "sprt", defaultBounds, usage)
	command.Flags().StringVar(&f.model, "model", string(stats.Normalized), "`SCALE` of the bounds: normalized or logistic Elo")
	command.Flags().Float64Var(&f.alpha, "alpha", 0.05, "chance `P` to pass at ELO0")
	command.Flags().Float64Var(&f.beta, "beta", 0.05, "chance `P` to fail at ELO1")
}

// test returns nil if no test was asked for.
func (f *sprtFlags) test() (*stats.SPRT, error) {
	given := f.command.Flags().Changed
	if f.bounds == "" && !given("sprt") {
		if given("model") || given("alpha") || given("beta") {
			return nil, errors.New("--model, --alpha and --beta need --sprt")
		}
		return nil, nil
	}
	test, err := stats.ParseSPRT(f.bounds)
	if err != nil {
		return nil, fmt.Errorf("--sprt: %w", err)
	}
	if f.alpha == 0 || f.beta == 0 {
		return nil, errors.New("--alpha and --beta must lie between 0 and 0.5")
	}
	test.Alpha, test.Beta, test.Model = f.alpha, f.beta, stats.Model(strings.ToLower(f.model))
	test = test.WithDefaults()
	return &test, test.Validate()
}

// verdictStatus returns the error that gives a verdict its exit status.
func verdictStatus(verdict stats.Verdict) error {
	switch verdict {
	case stats.Fail:
		return exitFailed
	case stats.Undecided:
		return exitUndecided
	}
	return nil
}

// contestFlags are the flags of the commands that compare bots.
type contestFlags struct {
	playFlags
	referee   refereeFlags
	kind, out string
}

func (f *contestFlags) addTo(command *cobra.Command, outUsage string) {
	f.playFlags.addTo(command)
	f.referee.addTo(command)
	command.Flags().StringVar(&f.out, "out", "", outUsage)
	addJSONFlag(command)
}

func (f *contestFlags) addOpeningKindTo(command *cobra.Command) {
	command.Flags().StringVar(&f.kind, "opening-kind", string(openings.ForMatches), "`KIND` of generated openings: "+openings.Kinds()+"; see openings --help")
	command.MarkFlagsMutuallyExclusive("openings", "opening-kind")
}

// bookOfKind returns the openings of the file, or else those of the kind, if the command has that flag.
func (f *contestFlags) bookOfKind() (*openings.Book, error) {
	if book, err := f.book(); err != nil || book != nil || f.kind == "" {
		return book, err
	}
	return openings.Generate(openings.Options{Kind: openings.Kind(strings.ToLower(f.kind)), Seed: f.seed, Rules: f.rules, Workers: f.workers})
}

// conditions is the openings, clock and runner that contestFlags name.
type conditions struct {
	book       *openings.Book
	refereeing selfplay.Refereeing
	runner     selfplay.Runner
}

func (f *contestFlags) conditions(ctx context.Context) (c conditions, err error) {
	if c.book, err = f.bookOfKind(); err == nil {
		c.refereeing, err = f.referee.open(f.rules)
	}
	if err == nil {
		c.runner, err = f.runner(ctx)
	}
	return c, err
}
