package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/ladder"
)

type levelsFlags struct {
	play                        playFlags
	options                     ladder.Options
	out, param, spacing, anchor string
}

func init() {
	flags := levelsFlags{options: ladder.Options{Levels: ladder.DefaultLevels, Nodes: ladder.DefaultNodes, Games: ladder.DefaultGames}}
	command := &cobra.Command{
		Use:   "levels [BOT --param KEY] --out DIR",
		Short: "Calibrate difficulty levels, of our bot or your own",
		Long: `Find bots from the weakest to the strongest, at even steps of rating or at the
ratings that you ask for, and write a bot file for each.

Without BOT, weaker levels search less and misjudge positions a little. With BOT,
the levels differ in the numeric key or engine option that --param names. Strength
may rise or fall with it. A limit such as nodes or depth needs a range; another key
has all that it accepts. With movetime, the ratings hold only on this computer.

Several tournaments place the levels, and one on other openings measures them. DIR
keeps their games, so after a stop the same command goes on.`,
		Example: `  alquerque levels --out ladder
  alquerque levels --weights training/weights.json --levels 5 --games 200 --out ladder
  alquerque levels ugi:cmd=./my-bot --param nodes=10:20000 --levels 6 --out mine
  alquerque levels my-bot.toml --param option.Skill --ratings 100,300,500 --anchor level:1 --out mine`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.chooseBots(command, args); err != nil {
				return err
			}
			return flags.run(command.Context())
		},
	}
	flags.play.addTo(command)
	command.Flags().StringVar(&flags.param, "param", "", "the key that changes BOT's strength, and its range, as `NAME[=MIN:MAX]`")
	command.Flags().StringVar(&flags.spacing, "spacing", "",
		"`HOW` to spread the first values tried: difference or ratio (default ratio if MAX is 20 times MIN)")
	command.Flags().Float64SliceVar(&flags.options.Ratings, "ratings", nil, "make a level at each Elo of a `LIST`, such as 0,150,300")
	command.Flags().Lookup("ratings").DefValue = ""
	command.Flags().StringVar(&flags.anchor, "anchor", "", "measure ratings from `BOT`, rated 0, or as shipped if it is a level (default the weak end)")
	command.Flags().StringVar(&flags.options.Weights, "weights", "default", "the levels' `WEIGHTS`: default, plain or a file")
	addIntFlag(command, &flags.options.Levels, "levels", ladder.MinLevels, 30, "steps of the ladder")
	addIntFlag(command, &flags.options.Nodes, "nodes", ladder.MinNodes, 1e9, "nodes a move for the strongest level")
	addIntFlag(command, &flags.options.Games, "games", ladder.MinGames, maxGames, "games between neighbours in the last tournament")
	addRequiredFlag(command, &flags.out, "out", "`DIR` for the bot files, the games and the report")
	addJSONFlag(command)
	command.MarkFlagsMutuallyExclusive("levels", "ratings")
	register(jobTune, command)
}

func (f *levelsFlags) chooseBots(command *cobra.Command, args []string) (err error) {
	if f.anchor != "" {
		if f.options.Anchor, err = bot.Parse(f.anchor); err != nil {
			return err
		}
	}
	switch {
	case len(args) == 0 && (f.param != "" || f.spacing != ""):
		return usageError(command, errors.New("--param and --spacing need a BOT"))
	case len(args) == 0:
		return nil
	case command.Flags().Changed("weights") || command.Flags().Changed("nodes"):
		return usageError(command, errors.New("--weights and --nodes are for our own levels: with a BOT, put them in its spec"))
	}
	if f.options.Bot, err = bot.Parse(args[0]); err != nil {
		return err
	}
	name, bounds, bounded := strings.Cut(f.param, "=")
	key := ladder.Key{Name: strings.TrimSpace(name), Spacing: ladder.Spacing(strings.ToLower(f.spacing))}
	if bounded {
		low, high, _ := strings.Cut(bounds, ":")
		key.Low, err = parseBound(low)
		if err == nil {
			key.High, err = parseBound(high)
		}
		if err != nil || key.Low == key.High {
			return fmt.Errorf("--param %.60q: the range must be two different numbers, as in nodes=10:20000", f.param)
		}
	}
	f.options.Key = key
	return nil
}

// parseBound reads a number, or a time as milliseconds.
func parseBound(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if span, err := time.ParseDuration(text); err == nil {
		return float64(span) / float64(time.Millisecond), nil
	}
	return strconv.ParseFloat(text, 64)
}

func (f *levelsFlags) run(ctx context.Context) (err error) {
	options := f.options
	options.Seed, options.Rules, options.Dir = f.play.seed, f.play.rules, cmp.Or(f.out, ".")
	report := reportIn(options.Dir)
	if err := report.check(view.LevelsPage); err != nil {
		return err
	}
	if options.Book, options.Runner, err = f.play.open(ctx); err != nil {
		return err
	}
	options.Progress = bar.report
	result, err := ladder.Calibrate(ctx, options)
	if err != nil {
		return err
	}
	v := reports.Levels(result)
	v.Postscript(view.Text("Bot files: " + options.Dir))
	return report.publish(v)
}
