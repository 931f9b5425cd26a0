package main

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
)

type matchFlags struct {
	contestFlags
	sprt  sprtFlags
	games int64
}

func init() {
	var flags matchFlags
	command := &cobra.Command{
		Use:   "match NEW OLD",
		Short: "Measure one bot against another, or test it for a regression",
		Long: `Play pairs of games, with the colours swapped on each opening, and give NEW's
Elo against OLD. See "alquerque help bots" for how to name them.

With --sprt ELO0,ELO1 the match runs until it can tell whether NEW is ELO1
stronger (pass, exit status 0) or only ELO0 (fail, 1). If --games or the openings
run out first, or over 5% of the games are forfeited, it is undecided (3). Use 0,10
for a gain and -10,0 for "no worse".

With --out the games are kept as a dataset, the same command resumes or extends
the match, and DIR/report holds a page, the JSON and the Markdown.`,
		Example: `  alquerque match alphabeta:nodes=2000 alphabeta:nodes=1000 --games 400
  alquerque match alphabeta:weights=new.json alphabeta --sprt 0,10 --out test
  alquerque match ugi:cmd=./new ugi:cmd=./old --clock 1s+10ms --sprt -10,0 --markdown`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.addTo(command, "`DIR` for the games and the report")
	flags.addOpeningKindTo(command)
	flags.referee.addClocksTo(command)
	flags.sprt.addTo(command, "", "run a sequential test with the bounds `ELO0,ELO1`")
	addIntFlag(command, &flags.games, "games", 1, maxGames, fmt.Sprintf("games at most, in whole pairs (default %d, or with --sprt no limit)", selfplay.DefaultMatchGames))
	command.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a pull request")
	command.MarkFlagsMutuallyExclusive("json", "markdown")
	register(jobTest, command)
}

func (f *matchFlags) run(ctx context.Context, args []string) error {
	test, err := f.sprt.test()
	if err != nil {
		return err
	}
	bots, err := parseBots(args)
	if err != nil {
		return err
	}
	if err := reportIn(f.out).check(view.MatchPage); err != nil {
		return err
	}
	c, err := f.conditions(ctx)
	if err != nil {
		return err
	}
	result, err := selfplay.Match(ctx, bots[0], bots[1], selfplay.MatchOptions{
		Games: f.games, SPRT: test, Book: c.book, Rules: f.rules, Seed: f.seed, Runner: c.runner, Dir: f.out,
		Refereeing: c.refereeing,
		Progress:   bar.report, Watch: showMatchStatus,
	})
	if err != nil {
		if result != nil && result.Games > 0 {
			notef("After %d games: %s", result.Games, matchStatus(result))
		}
		return resumable(ctx, f.out, err)
	}
	noteStored(f.out, result.Games, result.StoredGames)
	return cmp.Or(reportIn(f.out).publish(reports.Match(result)), verdictStatus(result.Verdict))
}

func showMatchStatus(r *selfplay.MatchResult) { bar.setStatus(matchStatus(r)) }

// matchStatus is a running match in a few words.
func matchStatus(r *selfplay.MatchResult) string {
	status := fmt.Sprintf("%+.0f Elo", r.Elo)
	if r.OneSided() {
		status = fmt.Sprintf("score %.0f%%", 100*r.Score)
	} else if r.Caveat == "" {
		status = fmt.Sprintf("%+d ± %.0f Elo", int(math.Round(r.Elo)), r.EloError)
	}
	if r.SPRT != nil {
		lower, upper := r.SPRT.Limits()
		status += fmt.Sprintf(", LLR %.2f (%.2f, %.2f)", *r.LLR, lower, upper)
	}
	return status
}
