package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/bench"
	"alquerque/selfplay"
)

type benchFlags struct {
	against bench.Yardsticks
	asJSON  bool
}

func init() {
	var flags benchFlags
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure one thread's speed, and print the signature of play",
		Long: `Measure perft, random playouts, plain UCT and alpha-beta on one thread. With the
C yardsticks, take turns with them and print the ratios.

The signature is a hash of a few games among the built-in bots. A stored run
resumes only with a program that has the same signature.`,
		Example: `  alquerque bench
  alquerque bench --baseline ./baseline --sparring ./sparring`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command.Context()) },
	}
	command.Flags().StringVar(&flags.against.Baseline, "baseline", "", "`PROGRAM` to compare perft, playouts and UCT with")
	command.Flags().StringVar(&flags.against.Sparring, "sparring", "", "UGI `PROGRAM` to compare alpha-beta with")
	addJSONFlag(command, &flags.asJSON)
	register(jobMeasure, command)
}

func (f *benchFlags) run(ctx context.Context) error {
	bar := newProgress("bench")
	ours, theirs, err := bench.Measure(ctx, f.against, bar.set)
	if bar.finish(); err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(struct {
			Signature string `json:"signature"`
			bench.Speeds
			Yardsticks bench.Speeds `json:"yardsticks,omitzero"`
		}{selfplay.Signature(), ours, theirs})
	}
	table := newTable()
	row := func(work string, ours, theirs float64) {
		fmt.Fprintf(table, "%s\t%12.0f a second", work, ours)
		if theirs > 0 {
			fmt.Fprintf(table, "\t%.2fx the yardstick's %.0f", ours/theirs, theirs)
		}
		fmt.Fprintln(table)
	}
	row("perft leaves", ours.Perft, theirs.Perft)
	row("random playouts", ours.Playouts, theirs.Playouts)
	row("plain UCT iterations", ours.UCT, theirs.UCT)
	row("alpha-beta nodes", ours.AlphaBeta, theirs.AlphaBeta)
	fmt.Fprintf(table, "signature\t%s\n", selfplay.Signature())
	return table.Flush()
}
