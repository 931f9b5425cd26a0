// Package ladder calibrates a row of bots at chosen steps of rating.
//
// One number sets a bot's strength: ours, which gives it more nodes and a less noisy
// evaluation, or a key of your own bot. Tournaments between neighbours measure the
// ratings, and the numbers are adjusted until the steps are right.
package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// The values of zero [Options], and the least that they may be.
const (
	DefaultLevels = 10
	DefaultNodes  = 20_000
	DefaultGames  = 600

	MinLevels = 2
	// MinNodes is the weakest level's budget: enough to look at every move.
	MinNodes = 40
	MinGames = 4
)

// Options says what ladder to build. The zero value builds ten levels with the
// default weights, on all cores, and saves nothing.
type Options struct {
	// Weights is "default", "plain" or a file, as in a bot's spec.
	Weights string
	Levels  int
	// Nodes is the strongest level's budget.
	Nodes int64
	// Games is the number for each pairing of the last tournament. The earlier ones play half.
	Games int64
	Seed  uint64
	Rules game.Rules
	// Book is nil for generated openings: the last tournament's are then not among the earlier ones'.
	Book *openings.Book
	// Runner is nil for this machine.
	Runner selfplay.Runner
	// Dir, unless empty, is a folder that keeps the games and gets a bot file for each
	// level: level-01.toml and so on. A run with the same options resumes from it.
	Dir string
	// Progress, unless nil, is told how far each tournament has come.
	Progress progress.Func

	// Bot, unless zero, is calibrated along Key. Weights and Nodes are then not used.
	Bot bot.Spec
	Key Key
	// Ratings, unless empty, replaces Levels by a level at each rating. They are measured
	// from the weak end of the key's range, or from the Anchor.
	Ratings []float64
	// Anchor, unless zero, is a bot rated zero. One of [bot.Levels] has its rating in
	// [Shipped], and so puts the ladder on that scale.
	Anchor bot.Spec
}

// Level is a calibrated bot. Its rating is measured from level 1's, unless [Result.Origin] says otherwise.
type Level struct {
	Level    int      `json:"level"`
	Bot      bot.Spec `json:"-"`
	Spec     string   `json:"spec"`
	Elo      float64  `json:"elo"`
	EloError float64  `json:"elo_err95"`
	// Step is the direct match against the level below, if they played one.
	Step *stats.Estimate `json:"step,omitempty"`
	// Value is that of [Result.Key], if there is one.
	Value string `json:"value,omitempty"`
	// Target is the rating that was asked for, if any.
	Target *float64 `json:"target,omitempty"`
}

// Result is a ladder, and the tournament that played no part in placing its levels.
type Result struct {
	Levels   []Level  `json:"levels"`
	Games    int64    `json:"games"`
	Warnings []string `json:"warnings"`
	// Key is the key along which a user's bot was calibrated.
	Key string `json:"key,omitempty"`
	// Origin, unless empty, names the bot that ratings are measured from, which is rated OriginElo.
	Origin    string  `json:"origin,omitempty"`
	OriginElo float64 `json:"origin_elo,omitempty"`
}

const (
	placingRounds = 3
	mostLevels    = 30
)

// Calibrate places the levels in several tournaments, and measures them in one more.
func Calibrate(ctx context.Context, options Options) (result *Result, err error) {
	o := options
	o.Weights, o.Levels = cmp.Or(o.Weights, "default"), cmp.Or(len(o.Ratings), o.Levels, DefaultLevels)
	o.Nodes, o.Games = cmp.Or(o.Nodes, DefaultNodes), cmp.Or(o.Games, DefaultGames)
	o.Ratings = slices.Sorted(slices.Values(o.Ratings))
	if err := o.check(); err != nil {
		return nil, err
	}
	along, err := o.scale(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := o.claim(along)
	if err != nil {
		return nil, err
	}
	defer folder.close()
	if o.Bot.Kind() == "" && o.Ratings == nil && o.Anchor.Kind() == "" {
		result, err = o.calibrateEvenly(ctx)
	} else {
		result, err = o.calibrateAlong(ctx, along)
	}
	if err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, alikeWarnings(result.Levels)...)
	return result, folder.finish(result)
}

func (o Options) check() error {
	switch {
	case len(o.Ratings) == 1:
		return errors.New("a ladder needs at least two ratings: for one bot, add 0 as another")
	case o.Levels < MinLevels || o.Nodes < MinNodes || o.Games < MinGames:
		return fmt.Errorf("a ladder needs at least %d levels, %d nodes and %d games", MinLevels, MinNodes, MinGames)
	case len(o.Ratings) > mostLevels:
		return fmt.Errorf("a ladder may have %d ratings, not %d", mostLevels, len(o.Ratings))
	case slices.ContainsFunc(o.Ratings, func(elo float64) bool { return !(math.Abs(elo) <= 1e4) }):
		return errors.New("a rating must be a number from -10000 to 10000")
	case len(slices.Compact(slices.Clone(o.Ratings))) < len(o.Ratings):
		return errors.New("a rating is given twice")
	case o.Bot.Kind() == "" && o.Key != Key{}:
		return errors.New("a key needs the bot that it belongs to")
	}
	return nil
}

// round is one tournament of a calibration.
type round struct {
	// folder holds its games, and stage describes it.
	folder, stage string
	// number decides its seed.
	number int
	// last says that it measures the finished levels.
	last bool
}

func placingRound(number int) round {
	return round{folder: fmt.Sprint("round-", number), stage: fmt.Sprint("placing the levels, round ", number), number: number}
}

var lastRound = round{folder: "final", stage: "measuring the levels", number: placingRounds + 1, last: true}

// damping makes each round move the levels less, which averages the rounds' errors.
func damping(round int) float64 { return max(1, float64(round)*0.7) }

// play plays a tournament whose pairings and anchor are set.
func (o Options) play(ctx context.Context, r round, bots []bot.Spec, t selfplay.TournamentOptions) (_ *selfplay.TournamentResult, err error) {
	t.Games, t.Book, t.Rules, t.Runner = o.Games/2, o.Book, o.Rules, o.Runner
	t.Seed, t.Dir, t.Progress = rng.Derive(o.Seed, uint64(r.number)), o.gamesDir(r), o.Progress.Stage(r.stage)
	pool := openings.Selection
	if r.last {
		pool, t.Games = openings.Test, o.Games
	}
	if o.Book == nil {
		if t.Book, err = openings.Generate(openings.Options{Kind: openings.Level, Pool: pool, Seed: t.Seed, Rules: o.Rules}); err != nil {
			return nil, err
		}
	}
	return selfplay.Tournament(ctx, bots, t)
}

func ratingOf(played *selfplay.TournamentResult, spec bot.Spec) stats.Rating {
	return played.Players[slices.IndexFunc(played.Players, func(r stats.Rating) bool { return r.Name == spec.Name() })]
}

// pairingOf returns a's strength against b, or nil if they did not meet.
func pairingOf(played *selfplay.TournamentResult, a, b bot.Spec) *stats.Estimate {
	for _, p := range played.Pairings {
		if p.Bot == a.Name() && p.Opponent == b.Name() {
			return &p.Estimate
		}
	}
	return nil
}
