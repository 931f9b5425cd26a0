package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"alquerque/reports"
	"alquerque/selfplay"
)

type selfplayFlags struct {
	play    playFlags
	referee refereeFlags
	options selfplay.Options
	out     string
}

func init() {
	flags := selfplayFlags{options: selfplay.Options{Games: 1000}}
	command := &cobra.Command{
		Use:   "selfplay [BOT BOT] --out DIR",
		Short: "Play two bots against each other into a dataset",
		Long: `Play colour-swapped pairs of games and store them as a dataset. Without bots,
MCTS plays alpha-beta; see "alquerque help bots".

Each pair begins with random moves that no bot chose; so does each game, if an
engine or a bot without randomness plays itself. With --from-start the bots
choose every move, and the seed decides among those of about equal worth.

The same command again resumes a run that was stopped, and a larger --games
extends it.`,
		Example: `  alquerque selfplay --games 2000 --out games
  alquerque selfplay alphabeta:nodes=2000 mcts:iterations=500 --games 400 --seed 7 --out duel
  alquerque selfplay --from-start --out from-start`,
		Args: twoBotsOrNone,
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	flags.play.addTo(command)
	flags.referee.addTo(command)
	flags.referee.addClocksTo(command)
	addIntFlag(command, &flags.options.Games, "games", 1, maxGames, "games that the dataset should hold")
	command.Flags().TextVar(&flags.options.Shard, "shard", flags.options.Shard, "play only share `I/N` of the games; merge joins the shares")
	command.Flags().BoolVar(&flags.options.FromStart, "from-start", false, "begin at the start position, with vary=true for the bots that have it")
	command.MarkFlagsMutuallyExclusive("from-start", "openings")
	addRequiredFlag(command, &flags.out, "out", "`DIR` of the dataset")
	addJSONFlag(command)
	register(jobTune, command)
}

func twoBotsOrNone(_ *cobra.Command, args []string) error {
	if len(args) != 0 && len(args) != 2 {
		return errors.New("give two bots, or none")
	}
	return nil
}

func (f *selfplayFlags) run(ctx context.Context, bots []string) (err error) {
	options := f.options
	options.Seed, options.Rules = f.play.seed, f.play.rules
	if options.Bots, err = parseBots(bots); err != nil {
		return err
	}
	if options.Book, options.Runner, err = f.play.open(ctx); err != nil {
		return err
	}
	if options.Refereeing, err = f.referee.open(options.Rules); err != nil {
		return err
	}
	began := time.Now()
	options.Progress = bar.begin("self-play")
	added, err := selfplay.Generate(ctx, f.out, options)
	if err != nil {
		return resumable(ctx, f.out, err)
	}
	if spent := time.Since(began).Seconds(); added > 0 {
		notef("Played %d games in %.1f s (%.0f a second).", added, spent, float64(added)/spent)
	} else {
		notef("Nothing to play: %s has these games already.", f.out)
	}
	summary, err := selfplay.Summarize(ctx, f.out)
	if err != nil {
		return err
	}
	if options.FromStart && summary.Distinct < summary.Games/2 {
		notef("Only %d of the %d games are distinct. For more variety give a bot noise or random, or let an engine use its GameSeed.",
			summary.Distinct, summary.Games)
	}
	return show(reports.SelfPlay(f.out, summary))
}
