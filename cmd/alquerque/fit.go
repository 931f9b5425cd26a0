package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/reports"
)

type fitFlags struct {
	options                   fit.Options
	out, from, tables, solved string
	table                     tableFitFlags
	games                     gameFlags
}

func init() {
	flags := fitFlags{options: fit.Options{Epochs: 4, MaxPositions: 40_000_000}}
	command := &cobra.Command{
		Use:   "fit (DATASET... --out FILE | --table FILE --target COLUMN --features A,B,...)",
		Short: "Fit evaluation weights to recorded games, or to your own features",
		Long: `Fit the evaluation to the quiet positions of recorded games, by regularised
logistic regression. One opening in ten is held out to measure the fit.

The weights go to FILE, and the evidence for them to a file beside it that ends
in .fit.json, for a report. Other weights in FILE are kept under a new name.

With --table, fit your own features instead: columns of a CSV or Parquet file, such
as you count from the rows of "positions". One --group in ten is held out. The
weights are printed ready to paste, and --out, if given, keeps them as JSON.`,
		Example: `  alquerque fit games --out weights.json
  alquerque fit games more-games --network --scores 0.3 --tables tables --nearby 2 --out strong.json
  alquerque fit --table features.csv --target result --features men,centre --group opening --unit men=100`,
		Args: flags.table.checkArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if flags.table.path != "" {
				return flags.table.run(command.Context(), flags.out, flags.options.Workers)
			}
			return flags.run(command.Context(), args)
		},
	}
	set := command.Flags()
	set.StringVar(&flags.out, "out", "", "`FILE` for the weights")
	set.StringVar(&flags.from, "from", "plain", "`WEIGHTS` to compare with, and to train a network on from: plain, default or a file")
	set.BoolVar(&flags.options.Network, "network", false, "also train a network on what the features miss; it needs tens of thousands of games")
	addIntFlag(command, &flags.options.Epochs, "epochs", 1, 1000, "times that the network sees each position")
	set.Float64Var(&flags.options.Scores, "scores", 0, "`SHARE`, from 0 to 1, by which a search score replaces what followed it in the target, as in TD(λ)")
	set.StringVar(&flags.tables, "tables", "", "`DIR` of endgame tables whose exact values replace what followed in the game")
	addIntFlag(command, &flags.options.Nearby, "nearby", 0, 100, "more positions from the tables for each that a game reached, a few random moves away")
	set.StringVar(&flags.solved, "solved", "", "`FILE` of more positions, as solve --json prints them")
	addIntFlag(command, &flags.options.MaxPositions, "max-positions", 1000, 1<<30, "use a random share of the positions beyond this many")
	flags.games.addTo(command)
	flags.table.addTo(command)
	addSeedFlag(command, &flags.options.Seed)
	addWorkersFlag(command, &flags.options.Workers)
	addJSONFlag(command)
	register(jobTune, command)
}

func (f *fitFlags) run(ctx context.Context, dirs []string) error {
	games, err := f.games.open(ctx, dirs...)
	if err != nil {
		return err
	}
	if err := fit.CheckPath(f.out); err != nil {
		return err
	}
	if err := f.readInputs(ctx, games[0].Settings.Rules); err != nil {
		return err
	}
	f.options.Progress = bar.report
	result, err := fit.Games(ctx, games, f.options)
	if err != nil {
		return err
	}
	kept, err := result.Store(f.out)
	if err != nil {
		return err
	}
	if kept != "" {
		notef("The earlier weights are kept as %s.", kept)
	}
	return show(reports.Fit(f.out, result))
}

func (f *fitFlags) readInputs(ctx context.Context, rules game.Rules) (err error) {
	if f.options.Nearby > 0 && f.tables == "" {
		return fmt.Errorf("--nearby takes its positions from endgame tables: give --tables too")
	}
	if f.options.From, err = eval.Open(f.from); err != nil {
		return err
	}
	if f.solved != "" {
		if f.options.Solved, err = fit.ReadSolved(f.solved, rules); err != nil {
			return err
		}
	}
	if f.tables != "" {
		f.options.Tables, err = loadTables(ctx, f.tables, rules)
	}
	return err
}
