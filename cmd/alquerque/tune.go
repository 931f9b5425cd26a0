package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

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
	flags := tuneFlags{options: spsa.Options{Games: spsa.DefaultGames, Batch: spsa.DefaultBatch, TestGames: spsa.DefaultTestGames}}
	command := &cobra.Command{
		Use:   "tune BOT --param NAME=MIN:MAX...",
		Short: "Tune a bot's numeric settings by SPSA, and test the result",
		Long: `Tune numeric keys of a bot, or an external engine's options, by playing games.
Each starts at the bot's own value. An SPRT of the tuned bot against the starting
one ends the run, and gives the exit status: 0 pass, 1 fail, 3 undecided.

With --out the same command resumes, DIR/tuned.toml is the tuned bot, and
DIR/report holds a page with the values' paths.`,
		Example: `  alquerque tune mcts:iterations=300 --param explore=0.1:4 --param averaging --out tuning
  alquerque tune ugi:cmd=./my-bot,nodes=2000 --param option.Advance=-20:20:3 --games 4000`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args[0]) },
	}
	flags.addTo(command, "`DIR` for the games, the tuned bot and the report")
	flags.sprt.addTo(command, "0,10", "the bounds `ELO0,ELO1` of the closing test")
	command.Flags().StringArrayVar(&flags.parameters, "param", nil, "a key to tune, as `NAME[=MIN:MAX[:STEP]]`; give it once for each")
	_ = command.MarkFlagRequired("param")
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games to tune with")
	addIntFlag(command, &flags.options.Batch, "batch", 1, 1<<16, "games in an iteration; several for each worker keeps them busy")
	addIntFlag(command, &flags.options.TestGames, "test-games", 1, maxGames, "games at most in the closing test")
	command.Flags().Float64Var(&flags.options.Rate, "rate", 0, "final learning rate `R` (default 0.5 over the square root of the pairs)")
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
	o.Refereeing = c.refereeing
	o.Progress, o.WatchTest = bar.report, showMatchStatus
	o.Watch = func(values []float64) { bar.setStatus(fmt.Sprintf("%.4g", values[:min(len(values), 4)])) }
	result, err := spsa.Tune(ctx, spec, parameters, o)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	if test := result.Test; test.Games > 0 && test.StoredGames == test.Games {
		noteStored(filepath.Join(f.out, "test"), test.Games, test.StoredGames)
	}
	return cmp.Or(reportIn(f.out).publish(reports.Tuning(result)), verdictStatus(result.Test.Verdict))
}
