package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"alquerque/internal/format"
	"alquerque/reports"
	"alquerque/selfplay/ladder"
)

type levelsFlags struct {
	play    playFlags
	options ladder.Options
	out     string
}

func init() {
	flags := levelsFlags{options: ladder.Options{Levels: ladder.DefaultLevels, Nodes: ladder.DefaultNodes, Games: ladder.DefaultGames}}
	command := &cobra.Command{
		Use:   "levels --out DIR",
		Short: "Calibrate difficulty levels at even steps of rating",
		Long: `Find bots from near random to the strongest, at even steps of rating, and write
a bot file for each. Weaker levels search less and misjudge positions a little.

Three tournaments place the levels, and a fourth on other openings measures them.`,
		Example: `  alquerque levels --out ladder
  alquerque levels --weights training/weights.json --levels 5 --games 200 --out ladder`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command.Context()) },
	}
	flags.play.addTo(command)
	command.Flags().StringVar(&flags.options.Weights, "weights", "default", "the levels' `WEIGHTS`: default, plain or a file")
	addIntFlag(command, &flags.options.Levels, "levels", ladder.MinLevels, 30, "steps of the ladder")
	addIntFlag(command, &flags.options.Nodes, "nodes", ladder.MinNodes, 1e9, "nodes a move for the strongest level")
	addIntFlag(command, &flags.options.Games, "games", ladder.MinGames, maxGames, "games between neighbours in the last tournament")
	addRequiredFlag(command, &flags.out, "out", "new `DIR` for the bot files and the report")
	addJSONFlag(command)
	register(jobTune, command)
}

func (f *levelsFlags) run(ctx context.Context) (err error) {
	options := f.options
	options.Seed, options.Rules, options.Dir = f.play.seed, f.play.rules, cmp.Or(f.out, ".")
	if options.Book, options.Runner, err = f.play.open(ctx); err != nil {
		return err
	}
	options.Progress = bar.report
	result, err := ladder.Calibrate(ctx, options)
	if err != nil {
		return err
	}
	report := filepath.Join(f.out, "report")
	if err := reports.WriteLadder(report, result); err != nil {
		return err
	}
	noteAll(result.Warnings)
	if asJSON {
		return printJSON(result)
	}
	table := format.Table{Head: []string{"level", "Elo", "95%", "bot"}}
	for _, level := range result.Levels {
		table.Add(fmt.Sprint(level.Level), fmt.Sprintf("%.0f", level.Elo), fmt.Sprintf("±%.0f", level.EloError), level.Spec)
	}
	printf("%v\nBot files: %s\nReport: %s\n", table, f.out, filepath.Join(report, "index.html"))
	return nil
}
