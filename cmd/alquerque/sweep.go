package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/reports"
	"alquerque/selfplay/openings"
	"alquerque/selfplay/sweep"
)

type sweepFlags struct {
	play  contestFlags
	games int64
	vary  []string
	out   string
}

func init() {
	flags := sweepFlags{games: 400}
	command := &cobra.Command{
		Use:   "sweep [BOT BOT] --vary SETTING=A,B,... --out DIR",
		Short: "Play under several values of one setting, and plot the results",
		Long: `Play the same bots with the same seed under each value of one setting, and
plot win rate, length and draw frequency against it in DIR/report/index.html.

The setting is quiet-limit or a key of a bot, such as an engine's option.NAME. A
key is set in the first bot that has it; write first.KEY, second.KEY or both.KEY
to choose. Each value's games are a dataset in DIR, with the openings of a match.
The same command again resumes, and may add games or values.`,
		Example: `  alquerque sweep --vary quiet-limit=5,10,20,40,80 --out limits
  alquerque sweep mcts alphabeta:nodes=1000 --vary iterations=10,100,1000 --games 200 --out budgets
  alquerque sweep alphabeta alphabeta --vary both.nodes=100,1000,10000 --out draws`,
		Args: twoBotsOrNone,
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.play.playFlags.addTo(command)
	flags.play.addOpeningKindTo(command)
	addIntFlag(command, &flags.games, "games", 1, maxGames, "games for each value")
	command.Flags().StringArrayVar(&flags.vary, "vary", nil, "the setting and its values, as `SETTING=A,B,...`")
	addRequiredFlag(command, &flags.out, "out", "`DIR` for the datasets and the report")
	_ = command.MarkFlagRequired("vary")
	addJSONFlag(command)
	register(jobReport, command)
}

func (f *sweepFlags) run(ctx context.Context, bots []string) (err error) {
	setting, values, ok := strings.Cut(f.vary[0], "=")
	if !ok || len(f.vary) > 1 {
		return errors.New("--vary needs one setting and its values, as in quiet-limit=10,20,40")
	}
	options := sweep.Options{Setting: strings.TrimSpace(setting), Values: strings.Split(values, ",")}
	options.Play.Games, options.Play.Seed, options.Play.Rules = f.games, f.play.seed, f.play.rules
	options.Book = func(rules game.Rules) (*openings.Book, error) {
		play := f.play
		play.rules = rules
		return play.bookOfKind()
	}
	if options.Play.Bots, err = parseBots(bots); err != nil {
		return err
	}
	report := reportIn(cmp.Or(f.out, "."))
	if err := reports.CheckSweepFolder(string(report), options.Setting); err != nil {
		return err
	}
	if options.Play.Runner, err = f.play.runner(ctx); err != nil {
		return err
	}
	options.Play.Progress = bar.begin("sweep")
	swept, err := sweep.Run(ctx, f.out, options)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	v, err := reports.Sweep(ctx, swept)
	if err != nil {
		return err
	}
	return report.publish(v)
}
