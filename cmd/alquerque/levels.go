package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"alquerque/reports"
	"alquerque/selfplay/ladder"
)

type levelsFlags struct {
	play    playFlags
	options ladder.Options
	out     string
	asJSON  bool
}

func init() {
	flags := levelsFlags{options: ladder.Options{Levels: 10, Nodes: 20_000, Games: 600}}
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
	addIntFlag(command, &flags.options.Levels, "levels", 2, 30, "steps of the ladder")
	addIntFlag(command, &flags.options.Nodes, "nodes", ladder.MinNodes, 1e9, "nodes a move for the strongest level")
	addIntFlag(command, &flags.options.Games, "games", 4, maxGames, "games between neighbours in the last tournament")
	command.Flags().StringVar(&flags.out, "out", "", "new `DIR` for the bot files and the report")
	_ = command.MarkFlagRequired("out")
	addJSONFlag(command, &flags.asJSON)
	register(jobTune, command)
}

func (f *levelsFlags) run(ctx context.Context) (err error) {
	if entries, err := os.ReadDir(f.out); len(entries) > 0 || err != nil && !os.IsNotExist(err) {
		return fmt.Errorf("%s is in use: give a new or empty folder, so that no bot file is overwritten", f.out)
	}
	options := f.options
	options.Seed, options.Rules = f.play.seed, f.play.rules
	if options.Book, err = f.play.book(); err != nil {
		return err
	}
	var release func()
	if options.Runner, release, err = f.play.runner(ctx); err != nil {
		return err
	}
	defer release()
	bars := stages{}
	options.Progress = bars.set
	result, err := ladder.Calibrate(ctx, options)
	if bars.finish(); err != nil {
		return err
	}
	if err := result.SaveBots(f.out); err != nil {
		return err
	}
	report := filepath.Join(f.out, "report")
	if err := reports.WriteLadder(report, result); err != nil {
		return err
	}
	if noteAll(result.Warnings); f.asJSON {
		return printJSON(result)
	}
	table := newTable()
	fmt.Fprintln(table, "level\tElo\t95%\tbot")
	for _, level := range result.Levels {
		fmt.Fprintf(table, "%d\t%.0f\t±%.0f\t%s\n", level.Level, level.Elo, level.EloError, level.Spec)
	}
	fmt.Fprintf(table, "\nBot files: %s\nReport: %s\n", f.out, filepath.Join(report, "index.html"))
	return table.Flush()
}
