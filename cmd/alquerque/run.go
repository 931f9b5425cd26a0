package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/cmd/internal/mainjob"
)

type runFlags struct {
	play    playFlags
	options mainjob.Options
	proofs  reportProofFlags
	out     string
}

func init() {
	flags := runFlags{options: mainjob.Options{Games: 8000}, proofs: reportProofFlags{nodes: 50_000_000}}
	command := &cobra.Command{
		Use:   "run",
		Short: "Do the whole job: self-play, a fit, a match and a report",
		Long: `MCTS plays alpha-beta, both counting only material, and the games go to
DIR/games. Weights fitted to them go to DIR/weights.json. A match on fresh
openings shows what the fit gained, and DIR/report/index.html has the plots.

Those games begin with random moves. An eighth as many again are played from the
start position, in DIR/from-start, for the report's table of openings. In
DIR/scaling both bots play at five budgets, for its plot of strength against time.

The same command again resumes, and a larger --games adds games.`,
		Example: `  alquerque run
  alquerque run --games 2000 --seed 7 --out quick`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command.Context()) },
	}
	flags.play.addTo(command)
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games of self-play")
	command.Flags().StringVar(&flags.out, "out", "alquerque-run", "`DIR` for the games, the weights and the report")
	flags.proofs.addTo(command)
	addJSONFlag(command)
	register(jobStart, command)
}

func (f *runFlags) run(ctx context.Context) (err error) {
	options := f.options
	options.Seed, options.Rules, options.Workers = f.play.seed, f.play.rules, f.play.workers
	options.SolveNodes, options.SolveTime = f.proofs.budget()
	if options.Tables, err = f.proofs.loadTables(ctx, f.play.rules); err != nil {
		return err
	}
	if options.Book, options.Runner, err = f.play.open(ctx); err != nil {
		return err
	}
	options.Progress = bar.report
	result, err := mainjob.Run(ctx, f.out, options)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	return show(result.View())
}
