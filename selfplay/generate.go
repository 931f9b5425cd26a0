package selfplay

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
	"alquerque/selfplay/openings"
)

// Options describes a run of self-play. The zero value plays no games.
type Options struct {
	// Bots holds the two players; none means [DefaultBots].
	Bots  []bot.Spec
	Games int64
	Seed  uint64
	Rules game.Rules
	// Book is where the games start; nil means varied openings from the training pool.
	Book *openings.Book
	// FromStart, instead of Book, lets the bots choose every move from the start position.
	// It sets vary=true in those that have the key and leave it open.
	FromStart bool
	// Paired plays each opening twice even if both sides are the same repeatable bot,
	// which otherwise gets an opening for each game.
	Paired bool
	// Shard, unless zero, plays only a share of the games.
	Shard datasets.Shard
	// Refereeing adds clocks, adjudication and a protocol log.
	Refereeing Refereeing
	// Runner plays the games; nil means [Local] on all cores.
	Runner Runner
	// Progress, unless nil, is told how many games the dataset holds and will hold.
	Progress progress.Func
}

// DefaultBots returns MCTS and alpha-beta, at small budgets where both win games
// and draws occur.
func DefaultBots() []bot.Spec {
	return []bot.Spec{must(bot.Parse("mcts:iterations=100,name=mcts")), must(bot.Parse("alphabeta:nodes=1000,name=alphabeta"))}
}

// Generate plays colour-swapped pairs of games into the dataset in dir, until it
// holds options.Games. It resumes a dataset made with the same options, and
// returns how many games it added. See [Options.Paired] for a bot that plays itself.
func Generate(ctx context.Context, dir string, options Options) (added int64, err error) {
	if dir == "" {
		return 0, errors.New("the dataset's folder has no name")
	}
	if err := options.fillDefaults(); err != nil {
		return 0, err
	}
	setup := Setup{Bots: bot.Distinct(options.Bots...), Rules: options.Rules, Seed: options.Seed, Refereeing: options.Refereeing}
	settings, err := setup.settings(ctx, "selfplay", options.Book, dir)
	if err != nil {
		return 0, err
	}
	settings.Shard = options.Shard
	schedule := Pairs
	if stored, _ := runstore.Stored(dir); stored != nil { // opening it reports an error
		options.Paired = stored.Settings.Plan != singlesPlan
	} else {
		options.Paired = options.Paired || options.FromStart || !setup.playsItself(settings.Bots)
	}
	if !options.Paired {
		schedule, settings.Plan = singles, singlesPlan
	}
	err = runstore.With(dir, settings, func(store *runstore.Store) error {
		had, err := store.Skip(options.Games)
		total := options.Shard.Len(options.Games)
		if err != nil || had >= total {
			return err
		}
		fixtures := inShard(schedule(options.Book.Endless(), options.Shard.ID(had), options.Games), options.Shard)
		return options.Runner.Play(ctx, setup, fixtures, func(g *datasets.Game) error {
			if err := store.Add(g); err != nil {
				return err
			}
			added++
			options.Progress.Report("self-play", had+added, total)
			return nil
		})
	})
	return added, err
}

func (o *Options) fillDefaults() (err error) {
	if len(o.Bots) == 0 {
		o.Bots = DefaultBots()
	}
	if len(o.Bots) != 2 {
		return fmt.Errorf("self-play needs two bots, not %d", len(o.Bots))
	}
	if err := checkBots(o.Bots...); err != nil {
		return err
	}
	if o.Runner == nil {
		o.Runner = Local{}
	}
	if o.FromStart {
		return o.useStart()
	}
	if o.Book == nil {
		o.Book, err = openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Training, Seed: o.Seed, Rules: o.Rules})
	}
	return err
}

func (o *Options) useStart() error {
	if o.Book != nil {
		return errors.New("games cannot begin both from the start position and from a book of openings")
	}
	o.Book, o.Bots = openings.FromStart(o.Rules), slices.Clone(o.Bots)
	for i, spec := range o.Bots {
		hasKey := slices.ContainsFunc(spec.Keys(), func(k bot.Key) bool { return k.Name == "vary" && k.Type == bot.Switch })
		if _, given := maps.Collect(spec.Settings())["vary"]; hasKey && !given {
			varied, err := spec.With("vary", "true")
			if err != nil {
				return err
			}
			o.Bots[i] = varied
		}
	}
	return nil
}

// playsItself reports whether the two games of a pair may be one game twice. An engine
// may be repeatable without our knowing, and loses nothing by more openings.
func (s Setup) playsItself(bots []datasets.Bot) bool {
	return bots[0].Same(bots[1]) && s.Refereeing.clockOf(0) == s.Refereeing.clockOf(1) && (s.Bots[0].External() || !s.Bots[0].Seeded())
}

const singlesPlan = "an opening for each game"

// singles is like [Pairs] with one game for each opening, which is a pair by itself.
func singles(book iter.Seq[openings.Opening], from, to int64) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		id := int64(0)
		for opening := range book {
			if black := int(id % 2); id >= to || id >= from && !yield(Fixture{id, id, black, 1 - black, opening}) {
				return
			}
			id++
		}
	}
}

func inShard(fixtures iter.Seq[Fixture], shard datasets.Shard) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		for fixture := range fixtures {
			if shard.Holds(fixture.ID) && !yield(fixture) {
				return
			}
		}
	}
}

// settings is what the dataset in dir records of the setup. If no games are kept, no
// time is spent on identifying the bots and the program.
func (s Setup) settings(ctx context.Context, kind string, book *openings.Book, dir string) (datasets.Settings, error) {
	settings := datasets.Settings{Kind: kind, Rules: s.Rules, Seed: s.Seed, Openings: book.String()}
	settings.Clock, settings.Refereeing = s.Refereeing.Clock.String(), s.Refereeing.String()
	if dir != "" {
		go Signature() // while the bots are identified
		var err error
		settings.Bots, err = bot.IdentifyAll(ctx, s.Bots...)
		settings.Signature = Signature()
		return settings, err
	}
	for _, spec := range s.Bots {
		settings.Bots = append(settings.Bots, spec.Describe())
	}
	return settings, nil
}
