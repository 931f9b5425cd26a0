package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/internal/scaling"
	"alquerque/internal/view"
	"alquerque/reports"
)

type scalingFlags struct {
	play        playFlags
	options     scaling.Options
	budgets     []string
	tables, out string
}

func init() {
	var flags scalingFlags
	command := &cobra.Command{
		Use:   "scaling [BOT...]",
		Short: "Plot strength against time a move, and say which bot is better at what cost",
		Long: `Play each bot at a series of budgets whose costs overlap, and rate all on one
scale. With no bots, mcts meets alphabeta. It says which is stronger at equal
cost, what a doubling of time buys, and past which budget more buys nothing.
DIR/report/index.html plots Elo, mistakes, draws and length against processor time.

The limit that a bot names is the one that is varied, whatever its value:
iterations, nodes, depth or movetime. If it names none, the first that it obeys is.
Budgets are chosen by timing the bots on this machine, and each plays only its
neighbours. That takes about a minute on two cores, and longer for slow engines.

The budgets are kept in DIR/scaling.json and the games in DIR/games. The same
command again resumes, and a larger --games narrows the intervals.`,
		Example: `  alquerque scaling
  alquerque scaling mine.toml alphabeta --to 20ms --out mine-scaling
  alquerque scaling ugi:cmd=./engine,depth=1 --budgets 1,2,4,6,8 --games 200`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.play.addTo(command)
	addTablesFlag(command, &flags.tables)
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games for each pairing (default to suit the costs, at least 60)")
	command.Flags().Var((*timeLimit)(&flags.options.From), "from", "cost of the cheapest move (default 0.01ms, or the least that every bot can do)")
	command.Flags().Var((*timeLimit)(&flags.options.To), "to", "cost of the dearest move (default 2ms, or 70 times the cheapest)")
	command.Flags().StringArrayVar(&flags.budgets, "budgets", nil, "a bot's budgets as `A,B,...`, instead of choosing them; give it once for each bot")
	command.MarkFlagsMutuallyExclusive("budgets", "from")
	command.MarkFlagsMutuallyExclusive("budgets", "to")
	command.Flags().StringVar(&flags.out, "out", "alquerque-scaling", "`DIR` for the games and the report")
	addJSONFlag(command)
	register(jobReport, command)
}

func (f *scalingFlags) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		args = []string{"mcts", "alphabeta"}
	}
	bots, err := parseBots(args)
	if err != nil {
		return err
	}
	if err := reportIn(f.out).check(view.ScalingPage); err != nil {
		return err
	}
	o := f.options
	o.Rules, o.Seed, o.Workers = f.play.rules, f.play.seed, f.play.workers
	for _, list := range f.budgets {
		o.Budgets = append(o.Budgets, strings.Split(list, ","))
	}
	if o.Book, o.Runner, err = f.play.open(ctx); err != nil {
		return err
	}
	if o.Tables, err = loadTables(ctx, f.tables, o.Rules); err != nil {
		return err
	}
	o.Progress = bar.begin("scaling")
	result, err := scaling.Run(ctx, f.out, bots, o)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	noteStored(scaling.GamesDir(f.out), result.Games, result.StoredGames)
	return reportIn(f.out).publish(reports.Scaling(result))
}
