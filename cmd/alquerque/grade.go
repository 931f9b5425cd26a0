package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay/grade"
)

type gradeFlags struct {
	proverFlags
	options grade.Options
	cache   cacheFlags
	games   gameFlags
	out     pageFolder
}

func init() {
	flags := gradeFlags{options: grade.Options{Games: 200, Worst: 6}}
	command := &cobra.Command{
		Use:   "grade DATASET...",
		Short: "Count each bot's mistakes against perfect play",
		Long: `Prove the value before and after each move that a player chose, and count the
moves that lost value. A decision is a move with a choice, in a position that is
not already lost.

Proved values are cached, so the same command resumes, and a larger sample costs
only the games that it adds. For more than about 25 games, the 8-piece tables are
built first if they are missing.`,
		Example: `  alquerque grade games
  alquerque grade match-games --games 1000 --out grades
  alquerque grade games --games 0 --max-pieces 8 --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.oracle.Limits.Nodes, flags.oracle.MaxPieces = defaultProofNodes, 2*game.MaxPieces
	flags.addTo(command)
	addIntFlag(command, &flags.options.Games, "games", 0, 1<<30, "games to sample at random, or 0 for all; with one seed, a larger sample contains a smaller one")
	addIntFlag(command, &flags.oracle.MaxPieces, "max-pieces", 2, 2*game.MaxPieces, "grade no position that has more pieces, unless the tables hold it")
	addIntFlag(command, &flags.options.Worst, "worst", 0, 10_000, "mistakes to show for each bot")
	flags.cache.addTo(command)
	flags.games.addTo(command)
	command.Flags().StringVar((*string)(&flags.out), "out", "", "also write a page with the mistakes as boards to `DIR`")
	addSeedFlag(command, &flags.options.Seed)
	addJSONFlag(command)
	register(jobTest, command)
}

func (f *gradeFlags) run(ctx context.Context, dirs []string) error {
	set, err := f.games.open(ctx, dirs...)
	if err == nil && set.Len() == 0 {
		err = fmt.Errorf("%s holds no games", dirs[0])
	}
	if err == nil {
		err = f.out.check(view.GradesPage)
	}
	if err != nil {
		return err
	}
	games := min(set.Len(), cmp.Or(f.options.Games, set.Len()))
	if err := f.openFor(ctx, set[0].Settings.Rules, f.oracle.GamesWork(games)); err != nil {
		return err
	}
	result, err := f.grade(ctx, set)
	if err != nil {
		return err
	}
	for _, b := range result.Bots {
		if b.Unknown > b.Skipped {
			notef("Some decisions are unknown. %s", f.advice())
			break
		}
	}
	return f.out.publish(reports.Grades(result, f.games.players...))
}

func (f *gradeFlags) grade(ctx context.Context, set datasets.Set) (*grade.Result, error) {
	cache, err := f.cache.open(set[0].Settings.Rules)
	if err != nil {
		return nil, err
	}
	defer f.adviseIfSlow()()
	f.oracle.Cache = cache
	f.options.Oracle, f.options.Progress = f.oracle, bar.report
	result, err := grade.Datasets(ctx, set, f.options)
	if errors.Is(err, context.Canceled) && cache != nil {
		notef("The values proved so far are saved in %s. The same command resumes.", cache.Path())
	}
	return result, err
}
