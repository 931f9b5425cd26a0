package main

import (
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"alquerque/eval"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/train"
)

type trainFlags struct {
	play                             playFlags
	options                          train.Options
	out, from, player, judge, tables string
}

func init() {
	flags := trainFlags{options: train.DefaultOptions()}
	command := &cobra.Command{
		Use:   "train [FILE] --out DIR",
		Short: "Make a stronger bot by generations of self-play",
		Long: `In each generation the champion plays itself, a network is fitted to the recent
games, and it becomes the champion only if it wins a match on unseen openings.
A final match against the starting weights says what the run gained.

FILE is TOML with the flags' names as keys; a flag that is given wins. The same
command again resumes, and a larger --time or --generations goes further.
The champion is DIR/weights.json, and the plots are in DIR/report.`,
		Example: `  alquerque train --out training
  alquerque train --from default --tables tables --time 8h --out overnight
  alquerque train run.toml`,
		Args: cobra.MaximumNArgs(1),
		RunE: flags.run,
	}
	flags.addTo(command)
	register(jobTune, command)
}

func (f *trainFlags) addTo(command *cobra.Command) {
	set, options := command.Flags(), &f.options
	f.play.addTo(command)
	set.StringVar(&f.out, "out", "", "`DIR` for every generation's games and weights")
	set.StringVar(&f.from, "from", "plain", "`WEIGHTS` to start from: plain, default or a file")
	set.Var((*timeLimit)(&options.Time), "time", "start no generation that would end after this, or 0 for no limit")
	addIntFlag(command, &options.Generations, "generations", 0, 100_000, "stop after this many, and by default at no time limit")
	set.StringVar(&f.player, "bot", options.Player.String(), "`BOT` that plays the training games")
	addIntFlag(command, &options.Games, "games", 100, maxGames, "games of self-play in a generation")
	addIntFlag(command, &options.Window, "window", 1, 1000, "generations whose games a fit reads")
	addIntFlag(command, &options.Epochs, "epochs", 1, 1000, "times that a fit sees each position")
	set.Float64Var(options.Scores, "scores", *options.Scores, "`SHARE`, from 0 to 1, by which a search score replaces what followed it")
	addIntFlag(command, options.Nearby, "nearby", 0, 100, "more positions from the tables for each that a game reached")
	addTablesFlag(command, &f.tables)
	set.StringVar(&f.judge, "match-bot", options.Judge.String(), "`BOT` that plays the matches")
	addIntFlag(command, &options.MatchGames, "match-games", 4, maxGames, "games of the match against the champion")
	addIntFlag(command, &options.FinalGames, "final-games", 2, maxGames, "games of the final match")
	addJSONFlag(command)
}

// read fills in the options that come from files and specs.
func (f *trainFlags) read(command *cobra.Command, args []string) (err error) {
	if len(args) == 1 {
		if err := applyRunFile(command, args[0], "out", "from", "tables", "openings", "bot", "match-bot"); err != nil {
			return err
		}
	}
	if f.out == "" {
		return usageError(command, missingFlag("out"))
	}
	o := &f.options
	if o.Generations > 0 && !command.Flags().Changed("time") {
		o.Time = 0
	}
	if o.Generations == 0 && o.Time == 0 {
		o.Generations = math.MaxInt // --time 0 is no limit, where zero options have one
	}
	o.Seed, o.Rules, o.Workers = f.play.seed, f.play.rules, f.play.workers
	if o.From, err = eval.Open(f.from); err != nil {
		return err
	}
	if o.Player, err = bot.Parse(f.player); err != nil {
		return err
	}
	if o.Judge, err = bot.Parse(f.judge); err != nil {
		return err
	}
	if o.Book, err = f.play.book(); err != nil {
		return err
	}
	o.Tables, err = loadTables(command.Context(), f.tables, o.Rules)
	return err
}

func (f *trainFlags) run(command *cobra.Command, args []string) (err error) {
	if err := f.read(command, args); err != nil {
		return err
	}
	ctx, options, report := command.Context(), f.options, reportIn(f.out)
	if options.Runner, err = f.play.runner(ctx); err != nil {
		return err
	}
	noted, reported := 0, false
	options.Progress = bar.report
	options.Saved = func(state *train.State) error {
		if state.Last().Number > noted {
			noted = state.Last().Number
			noteGeneration(state.Last())
		}
		reported = true
		return writeTrainingReport(string(report), state)
	}
	state, err := train.Run(ctx, f.out, options)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	if !reported { // the run had finished before, perhaps without its report
		lock, err := outdir.TryLock(f.out)
		if err != nil {
			return err
		}
		defer lock.Close()
		if err := writeTrainingReport(string(report), state); err != nil {
			return err
		}
	}
	v := reports.Training(state)
	v.Postscript(view.Text("Weights: "+train.WeightsPath(f.out)), view.Text("Report: "+report.index()))
	return show(v)
}

// writeTrainingReport needs the run's folder locked, because it removes what a killed run left.
func writeTrainingReport(dir string, state *train.State) error {
	atomicfile.RemoveLeftovers(dir)
	atomicfile.RemoveLeftovers(filepath.Join(dir, "plots"))
	return reports.Training(state).WriteFolder(dir)
}

func noteGeneration(g train.Generation) {
	verdict := "not promoted"
	if g.Promoted {
		verdict = "promoted"
	}
	notef("Generation %d: %v against the champion, %s; errs in %.1f%% of critical endgames (%.0f s).",
		g.Number, g.AgainstChampion, verdict, 100*g.Errors.Value, g.Seconds)
}
