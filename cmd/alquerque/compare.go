package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"alquerque/internal/compare"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
)

type compareFlags struct {
	contestFlags
	sprt    sprtFlags
	options compare.Options
	tables  string
}

func init() {
	flags := compareFlags{options: compare.Options{Positions: compare.DefaultPositions}}
	command := &cobra.Command{
		Use:   "compare NEW OLD",
		Short: "Test a new version of a bot, and name the cause of a regression",
		Long: `Look for what NEW does wrong and OLD does not: a broken rule, a false claim of a
win, answers that do not repeat, a bias for one colour, a slower search and weaker
play. Each failure comes with its likely cause and a position that shows it.

Give both bots the same limit of nodes or depth. The exit status is 0 for a pass,
1 for a failure, and 3 if the games could not settle NEW's strength.

With --out the games are kept for "rate", and DIR/report holds a page, the JSON and
the Markdown. The same command resumes. If a bot has changed, the earlier comparison
is first renamed to DIR.1, DIR.2 and so on.`,
		Example: `  alquerque compare new.toml old.toml --out result
  alquerque compare ugi:cmd=./new,nodes=2000 ugi:cmd=./old,nodes=2000 --markdown
  alquerque compare tuned.toml old.toml --sprt 0,20`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.addTo(command, "`DIR` for the games and the report")
	flags.addOpeningKindTo(command)
	flags.referee.addClocksTo(command)
	test := compare.DefaultSPRT
	flags.sprt.addTo(command, fmt.Sprintf("%g,%g", test.Elo0, test.Elo1), "the bounds `ELO0,ELO1` of the test of strength; 0,20 asks for a gain")
	flags.sprt.beta, command.Flag("beta").DefValue = test.Beta, fmt.Sprint(test.Beta)
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games at most, in whole pairs (default as many as the test takes)")
	addIntFlag(command, &flags.options.Positions, "positions", 600, 1_000_000, "about how many positions to ask each bot; more find rarer bugs")
	addTablesFlag(command, &flags.tables)
	command.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a pull request")
	command.MarkFlagsMutuallyExclusive("json", "markdown")
	register(jobTest, command)
}

func (f *compareFlags) run(ctx context.Context, args []string) error {
	test, err := f.sprt.test()
	if err != nil {
		return err
	}
	bots, err := parseBots(args)
	if err != nil {
		return err
	}
	if err := reportIn(f.out).check(view.ComparePage); err != nil {
		return err
	}
	c, err := f.conditions(ctx)
	if err != nil {
		return err
	}
	options := f.options
	options.Workers, options.MatchOptions = f.workers, selfplay.MatchOptions{
		Games: options.Games, SPRT: test, Book: c.book, Rules: f.rules, Seed: f.seed, Runner: c.runner, Dir: f.out,
		Refereeing: c.refereeing, Progress: bar.report, Watch: showMatchStatus,
	}
	if options.Tables, err = loadTables(ctx, f.tables, f.rules); err != nil {
		return err
	}
	movedTo, err := options.MakeRoom(ctx, bots[0], bots[1])
	if movedTo != "" {
		notef("%s held a comparison of other bots or settings, which is now in %s.", f.out, movedTo)
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(bots, compare.GoesByTime) {
		notef("A bot goes by the time. With a limit such as nodes=2000, a comparison is quicker, repeats exactly and finds more.")
	}
	result, err := compare.Run(ctx, bots[0], bots[1], options)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	if m := result.Match; m != nil && m.StoredGames > 0 {
		notef("Read %s from %s.", format.Plural(m.StoredGames, "game"), f.out)
	}
	return cmp.Or(reportIn(f.out).publish(reports.Compare(result)), verdictStatus(result.Verdict))
}
