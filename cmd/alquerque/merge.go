package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/reports"
)

type mergeFlags struct {
	out string
}

func init() {
	var flags mergeFlags
	command := &cobra.Command{
		Use:   "merge DATASET... --out DIR",
		Short: "Join the shards of a self-play run",
		Long: `Join the datasets of "selfplay --shard I/N" into a new one, which holds exactly
the games of an undivided run. All N shards must be there, finished and played
with the same settings.`,
		Example: `  alquerque selfplay --games 2000 --shard 1/2 --out shards/1
  alquerque selfplay --games 2000 --shard 2/2 --out shards/2
  alquerque merge shards/* --out games`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	addRequiredFlag(command, &flags.out, "out", "`DIR` for the new dataset")
	addJSONFlag(command)
	register(jobData, command)
}

func (f *mergeFlags) run(ctx context.Context, shards []string) error {
	games, err := datasets.Merge(ctx, shards, f.out, bar.report)
	if err != nil {
		return err
	}
	return show(reports.Merge(f.out, games, len(shards)))
}
