package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/suite"
)

func init() {
	command := &cobra.Command{Use: "suite", Short: "Test a bot on critical positions, with no opponent"}
	command.AddCommand(suiteMakeCommand(), suiteRunCommand())
	register(jobTest, command)
}

type suiteMakeFlags struct {
	proverFlags
	games   gameFlags
	options suite.MakeOptions
	out     string
	force   replacing
}

func suiteMakeCommand() *cobra.Command {
	flags := suiteMakeFlags{options: suite.MakeOptions{Count: suite.DefaultCount, MinPieces: 2, MaxPieces: 12}}
	command := &cobra.Command{
		Use:   "make [DATASET...] --out FILE",
		Short: "Collect critical positions and their right moves",
		Long: `Collect positions that are not lost and in which most moves lose value, at most
one from each game. Without a dataset, games are played for the purpose.

In many critical positions the wrong moves just drop a piece. --subtle keeps only
those in which a search of material cannot tell right from wrong.

--theme keeps one kind of position:
  quiet-limit     at most ten quiet steps are left, and that changes the right moves
  capture-choice  a choice among captures
  chains          a right move is a chain of hops, or forces the way to one
  blocking        one side can be left without a move within five plies
  far-rank        a right move goes to or from the far rank
  opening         17 pieces or more; --max-pieces is then 24 by default`,
		Example: `  alquerque suite make --count 200 --min-pieces 7 --max-pieces 9 --out endings.json
  alquerque suite make games --subtle 6 --max-pieces 16 --tables tables --out hard.json
  alquerque suite make --theme quiet-limit --count 100 --max-pieces 6 --out limit.json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 && command.Flags().Changed("quiet-limit") {
				return errors.New("--quiet-limit is for played games; a dataset has its own")
			}
			if len(args) == 0 && len(flags.games.players)+len(flags.games.tags) > 0 {
				return errors.New("--player and --tag choose among the games of a dataset, and none is named")
			}
			if flags.options.Theme == suite.Opening && !command.Flags().Changed("max-pieces") {
				flags.options.MaxPieces = 2 * game.MaxPieces
			}
			return flags.run(command.Context(), args)
		},
	}
	flags.oracle.Limits.Nodes = defaultProofNodes / 10
	flags.addTo(command)
	flags.games.addTo(command)
	command.Flags().StringVar((*string)(&flags.options.Theme), "theme", "", "collect only positions of the `THEME`")
	addIntFlag(command, &flags.options.Count, "count", 1, suite.MaxProblems, "positions to collect")
	addIntFlag(command, &flags.options.MinPieces, "min-pieces", 2, 2*game.MaxPieces, "fewest pieces, of both sides together")
	addIntFlag(command, &flags.options.MaxPieces, "max-pieces", 2, 2*game.MaxPieces, "most pieces")
	addIntFlag(command, &flags.options.Subtle, "subtle", 0, 16, "plies after a wrong move within which it must cost no material")
	command.Flags().StringVar(&flags.out, "out", "suite.json", "`FILE` to write")
	flags.force.addTo(command)
	addSeedFlag(command, &flags.options.Seed)
	addRulesFlag(command, &flags.options.Rules)
	return command
}

func (f *suiteMakeFlags) run(ctx context.Context, dirs []string) (err error) {
	if err := f.force.check(f.out); err != nil {
		return err
	}
	if len(dirs) > 0 {
		if f.options.Games, err = f.games.open(ctx, dirs...); err != nil {
			return err
		}
		f.options.Rules = f.options.Games[0].Settings.Rules
	}
	f.options.Oracle = f.oracle
	if err := f.openFor(ctx, f.options.Rules, f.options.Work()); err != nil {
		return err
	}
	defer f.adviseIfSlow()()
	f.options.Oracle, f.options.Progress = f.oracle, bar.report
	made, err := suite.Make(ctx, f.options)
	if err != nil {
		return err
	}
	if len(made.Problems) < f.options.Count {
		notef("The games ran out before %d positions were found.", f.options.Count)
	}
	if err := made.Save(f.out); err != nil {
		return err
	}
	return confirm("Wrote %s to %s.", format.Plural(len(made.Problems), "position"), f.out)
}

type suiteRunFlags struct {
	options              suite.RunOptions
	suite, save, compare string
	alpha                float64
	force                replacing
}

func suiteRunCommand() *cobra.Command {
	var flags suiteRunFlags
	command := &cobra.Command{
		Use:   "run BOT",
		Short: "Score a bot, and compare it with a saved result",
		Long: `Ask a bot for its move in each position of a suite, and count the right ones.
Themes, such as blocking and the quiet limit, are also scored apart.

With --compare, the answers are set against saved ones position by position, and
the exit status is 1 if significantly more were lost than gained.`,
		Example: `  alquerque suite run alphabeta:nodes=2000 --save before.json
  alquerque suite run alphabeta:nodes=2000,weights=new.json --compare before.json
  alquerque suite run ugi:cmd=./my-bot,nodes=10000 --suite endings.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args[0]) },
	}
	command.Flags().StringVar(&flags.suite, "suite", "", "`FILE` from \"suite make\" (default the suite that ships with the program)")
	command.Flags().StringVar(&flags.save, "save", "", "`FILE` to save the answers to")
	flags.force.addTo(command)
	command.Flags().StringVar(&flags.compare, "compare", "", "`FILE` of saved answers to compare with")
	command.Flags().Float64Var(&flags.alpha, "alpha", 0.05, "chance `P` to fail a bot that is as good as the saved one")
	addSeedFlag(command, &flags.options.Seed)
	addWorkersFlag(command, &flags.options.Workers)
	addJSONFlag(command)
	return command
}

func (f *suiteRunFlags) run(ctx context.Context, botText string) error {
	if !(f.alpha > 0 && f.alpha < 0.5) {
		return errors.New("--alpha must lie between 0 and 0.5")
	}
	spec, err := bot.Parse(botText)
	if err != nil {
		return err
	}
	problems, err := f.open()
	if err != nil {
		return err
	}
	var before *suite.Result
	if f.compare != "" {
		before, err = problems.LoadResult(f.compare)
	}
	if err = errors.Join(err, f.force.check(f.save)); err != nil {
		return err
	}
	f.options.Progress = bar.report
	result, err := problems.Run(ctx, spec, f.options)
	if err == nil && f.save != "" {
		err = result.Save(f.save)
	}
	if err != nil {
		return err
	}
	summary := problems.Summarize(result, before, f.alpha)
	if err := show(reports.Suite(summary)); err != nil || before == nil {
		return err
	}
	return verdictStatus(summary.Comparison.Verdict)
}

func (f *suiteRunFlags) open() (*suite.Suite, error) {
	if f.suite == "" {
		return suite.Shipped()
	}
	return suite.Open(f.suite)
}
