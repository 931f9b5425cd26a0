package main

import (
	"context"

	"github.com/spf13/cobra"

	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
)

type tournamentFlags struct {
	contestFlags
	options selfplay.TournamentOptions
}

func init() {
	flags := tournamentFlags{options: selfplay.TournamentOptions{Games: selfplay.DefaultTournamentGames}}
	command := &cobra.Command{
		Use:   "tournament BOT BOT...",
		Short: "Rate several bots in a round-robin or a gauntlet",
		Long: `Play every pairing of the bots on the same openings, with both colours, and give
maximum-likelihood ratings and a cross-table.

With --out the games are kept as a dataset, the same command resumes, a larger
--games extends, and DIR/report holds a page with a plot. Name one more bot, and
only its games are played.`,
		Example: `  alquerque tournament alphabeta:depth=2 alphabeta:depth=4 mcts:iterations=200 random --anchor random
  alquerque tournament v4.toml v3.toml v2.toml v1.toml --gauntlet --games 1000 --out league`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.addTo(command, "`DIR` for the games and the report")
	flags.addOpeningKindTo(command)
	flags.referee.addClocksTo(command)
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games for each pairing, in whole pairs")
	command.Flags().BoolVar(&flags.options.Gauntlet, "gauntlet", false, "play only the first bot against each of the others")
	command.Flags().StringVar(&flags.options.Anchor, "anchor", "", "`NAME` of the bot rated zero (default the mean is zero)")
	register(jobTest, command)
}

func (f *tournamentFlags) run(ctx context.Context, args []string) error {
	bots, err := parseBots(args)
	if err != nil {
		return err
	}
	if err := reportIn(f.out).check(view.TournamentPage); err != nil {
		return err
	}
	c, err := f.conditions(ctx)
	if err != nil {
		return err
	}
	o := f.options
	o.Refereeing = c.refereeing
	o.Book, o.Rules, o.Seed, o.Runner, o.Dir, o.Progress = c.book, f.rules, f.seed, c.runner, f.out, bar.begin("tournament")
	for i, text := range args {
		if text == f.options.Anchor { // as it was typed
			o.Anchor = bots[i].Name()
			break
		}
	}
	result, err := selfplay.Tournament(ctx, bots, o)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	noteStored(f.out, result.Games, result.StoredGames)
	return reportIn(f.out).publish(reports.Tournament(result))
}
