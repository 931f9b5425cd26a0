package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/bench"
)

type benchFlags struct {
	against bench.Yardsticks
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
	addJSONFlag(command)
	register(jobMeasure, command)
}

func (f *benchFlags) run(ctx context.Context) error {
	result, err := bench.Measure(ctx, f.against, bar.report)
	if err != nil {
		return err
	}
	return show(result.View())
}
