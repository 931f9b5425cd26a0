package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/format"
	"alquerque/selfplay/openings"
)

type openingsFlags struct {
	force           replacing
	options         openings.Options
	kind, pool, out string
	count           int
	asFENs          bool
	values          []string
	prover          proverFlags
}

func init() {
	flags := openingsFlags{count: 1000}
	command := &cobra.Command{
		Use:   "openings",
		Short: "Write a set of distinct openings",
		Long: `Write openings for --openings, a line each. The mover has no capture and a choice
of moves, and no position comes twice, mirrored or with the colours swapped.
With the same seed and kind, they are the ones that "match" plays by itself.

With --value, each opening is solved, and kept if that is its true value for the
side to move. Openings that are not solved within the limits are left out.

` + openings.KindReference(),
		Example: `  alquerque openings --count 5000 --out book.txt
  alquerque openings --kind level --fen --count 10
  alquerque openings --value win,loss --count 200 --tables tables --out decisive.txt`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command.Context()) },
	}
	addIntFlag(command, &flags.count, "count", 1, 1_000_000, "openings to write")
	command.Flags().StringVar(&flags.kind, "kind", string(openings.ForMatches), "`KIND` of opening: "+openings.Kinds())
	command.Flags().StringVar(&flags.pool, "pool", openings.Test.String(), "`POOL` of positions, which never overlap: test, training or selection")
	command.Flags().BoolVar(&flags.asFENs, "fen", false, "write positions instead of move lists")
	command.Flags().StringVar(&flags.out, "out", "", "`FILE` to write (default standard output)")
	command.Flags().StringSliceVar(&flags.values, "value", nil, "keep only openings with one of these true `VALUES`: win, draw, loss")
	flags.prover.oracle.Limits.Nodes = defaultProofNodes
	flags.prover.addTo(command)
	addSeedFlag(command, &flags.options.Seed)
	addRulesFlag(command, &flags.options.Rules)
	flags.force.addTo(command)
	register(jobTest, command)
}

func (f *openingsFlags) run(ctx context.Context) (err error) {
	f.options.Kind, f.options.Workers = openings.Kind(strings.ToLower(f.kind)), f.prover.oracle.Workers
	if f.options.Pool, err = openings.ParsePool(f.pool); err != nil {
		return err
	}
	book, err := openings.Generate(f.options)
	if err != nil {
		return err
	}
	wanted, err := parseValues(f.values)
	if err != nil {
		return err
	}
	if len(wanted) > 0 {
		if err := f.prover.openFor(ctx, f.options.Rules, f.prover.oracle.SearchWork(f.count, 2*game.MaxPieces)); err != nil {
			return err
		}
	}
	list, unsolved, err := book.Select(ctx, openings.SelectOptions{Count: f.count, Values: wanted, Oracle: f.prover.oracle, Progress: bar.report})
	if err != nil {
		return err
	}
	if f.asFENs {
		for i, opening := range list {
			list[i] = openings.Opening{Start: opening.Position()}
		}
	}
	if unsolved > 0 {
		notef("Left out %s that could not be solved. %s", format.Plural(unsolved, "opening"), f.prover.advice())
	}
	if len(list) < f.count {
		notef("The openings ran out: there are only %d of this kind.", len(list))
	}
	if f.out == "" {
		return openings.Write(stdout, list)
	}
	if f.force {
		return atomicfile.WriteFrom(f.out, func(w io.Writer) error { return openings.Write(w, list) })
	}
	return openings.Save(f.out, list)
}
