package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/spsa"
)

type tuneFlags struct {
	contestFlags
	sprt       sprtFlags
	parameters []string
	options    spsa.Options
}

func init() {
	flags := tuneFlags{options: spsa.Options{Batch: spsa.DefaultBatch, TestGames: spsa.DefaultTestGames}}
	command := &cobra.Command{
		Use:   "tune BOT",
		Short: "Find better values for a bot's weights by playing games",
		Long: `Tune an engine's numeric options, or a bot's numeric keys, by playing games.
It finds what to tune and by what steps, and stops when gains end.

The new values are kept only if they pass a test against the starting bot, which
gives the exit status: 0 pass, 1 fail, 3 undecided. DIR/tuned.toml is the bot to
use in any case, and DIR/report shows each value's path.

With --out the same command resumes, and a larger --time or --games goes further.`,
		Example: `  alquerque tune my-bot.toml --out tuning
  alquerque tune my-bot.toml --time 10m --out tuning
  alquerque tune mcts:iterations=300 --param explore=0.1:4 --param averaging --out search`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args[0]) },
	}
	flags.addTo(command, "`DIR` for the games, the tuned bot and the report")
	flags.sprt.addTo(command, "0,10", "the bounds `ELO0,ELO1` of the closing test")
	command.Flags().StringArrayVar(&flags.parameters, "param", nil, "tune only this key, as `NAME[=MIN:MAX[:STEP]]`; give it once for each")
	command.Flags().Var((*timeLimit)(&flags.options.Time), "time", "end by this time, which includes the test and earlier runs in DIR")
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games to tune with (default until gains end)")
	addIntFlag(command, &flags.options.Batch, "batch", 1, 1<<16, "games in an iteration; several for each worker keeps them busy")
	addIntFlag(command, &flags.options.TestGames, "test-games", 1, maxGames, "games at most in the closing test")
	command.Flags().Float64Var(&flags.options.Rate, "rate", 0, "a fixed learning rate `R` (default one that falls)")
	register(jobTune, command)
}

func (f *tuneFlags) run(ctx context.Context, text string) error {
	spec, err := bot.Parse(text)
	if err != nil {
		return err
	}
	parameters := make([]spsa.Parameter, len(f.parameters))
	for i, text := range f.parameters {
		if parameters[i], err = spsa.ParseParameter(ctx, spec, text); err != nil {
			return err
		}
		if warning := parameters[i].Warning(); warning != "" {
			warn(warning) // before the games, while it can still save the user's time
		}
	}
	o := f.options
	if o.SPRT, err = f.sprt.test(); err != nil {
		return err
	}
	if err := reportIn(f.out).check(view.TuningPage); err != nil {
		return err
	}
	c, err := f.conditions(ctx)
	if err != nil {
		return err
	}
	o.Book, o.Rules, o.Seed, o.Runner, o.Dir = c.book, f.rules, f.seed, c.runner, f.out
	o.Refereeing, o.Workers = c.refereeing, f.workers
	o.Surveyed = func(s spsa.Survey) {
		notef("Tuning %s, and leaving %d alone.", format.Plural(len(s.Parameters), "parameter"), len(s.Left))
		warn(s.Remarks...)
	}
	o.Progress, o.WatchTest = bar.report, showMatchStatus
	o.Watch = func(values []float64) { bar.setStatus(fmt.Sprintf("%.4g", values[:min(len(values), 4)])) }
	result, err := spsa.Tune(ctx, spec, parameters, o)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	if test := result.Test; test.StoredGames == test.Games && (result.Gain == nil || result.Gain.StoredGames == result.Gain.Games) {
		notef("No game was played: this result was read from %s. To go on, give a larger --time or --games.", f.out)
	}
	if err := reportIn(f.out).publish(reports.Tuning(result)); err != nil || result.Improved {
		return err
	}
	return cmp.Or(verdictStatus(result.Test.Verdict), error(exitFailed))
}
