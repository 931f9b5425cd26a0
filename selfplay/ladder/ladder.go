// Package ladder calibrates a row of bots at even steps of rating.
//
// One number, from 0 to 1, sets a bot's strength: a higher one gives it more nodes
// and a less noisy evaluation. Tournaments between neighbours measure the ratings,
// and the numbers are adjusted until the steps are even.
package ladder

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"alquerque/game"
	"alquerque/internal/outdir"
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
	// Dir, unless empty, is a new or empty folder that gets a bot file for each
	// level: level-01.toml and so on.
	Dir string
	// Progress, unless nil, is told how far each tournament has come.
	Progress func(stage string, done, total int64)
}

// Level is a calibrated bot. Its rating is measured from level 1's.
type Level struct {
	Level    int      `json:"level"`
	Bot      bot.Spec `json:"-"`
	Spec     string   `json:"spec"`
	Elo      float64  `json:"elo"`
	EloError float64  `json:"elo_err95"`
	// Step is the direct match against the level below, if there is one.
	Step *stats.Estimate `json:"step,omitempty"`
}

// Result is a ladder, and the tournament that played no part in placing its levels.
type Result struct {
	Levels   []Level  `json:"levels"`
	Games    int64    `json:"games"`
	Warnings []string `json:"warnings"`
}

const placingRounds = 3

// Calibrate places the levels in three tournaments, and measures them in a fourth.
func Calibrate(ctx context.Context, options Options) (*Result, error) {
	o := options
	o.Weights, o.Levels = cmp.Or(o.Weights, "default"), cmp.Or(o.Levels, DefaultLevels)
	o.Nodes, o.Games = cmp.Or(o.Nodes, DefaultNodes), cmp.Or(o.Games, DefaultGames)
	if o.Levels < MinLevels || o.Nodes < MinNodes || o.Games < MinGames {
		return nil, fmt.Errorf("a ladder needs at least %d levels, %d nodes and %d games", MinLevels, MinNodes, MinGames)
	}
	if o.Dir != "" {
		lock, err := outdir.Kind{Name: "a new ladder"}.Claim(o.Dir)
		if err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	strengths := floats.Span(make([]float64, o.Levels), 0, 1)
	for round := 1; ; round++ {
		levels, played, err := o.rate(ctx, strengths, round)
		if err != nil {
			return nil, err
		}
		if round > placingRounds {
			return &Result{Levels: levels, Games: played.Games, Warnings: played.Warnings}, o.saveBots(levels)
		}
		// Each round moves the strengths less, which averages the rounds' errors.
		for i, even := range evenStrengths(strengths, levels) {
			strengths[i] += (even - strengths[i]) / max(1, float64(round)*0.7)
		}
	}
}

// botAt returns the bot for a strength from 0 to 1. Noise falls first and nodes rise
// late, so a weak level misjudges positions and does not search deeply either.
func (o Options) botAt(strength float64, level int) (bot.Spec, error) {
	const mostNoise, noiseFalls = 50.0, 7.0
	nodes := MinNodes * math.Pow(float64(o.Nodes)/MinNodes, strength*strength*strength)
	noise := mostNoise * (math.Exp(-noiseFalls*strength) - strength*math.Exp(-noiseFalls))
	spec, err := bot.Parse(fmt.Sprintf("alphabeta:nodes=%.0f,noise=%.2f,name=level %d", nodes, math.Abs(noise), level))
	if err != nil || o.Weights == "default" {
		return spec, err
	}
	return spec.With("weights", o.Weights)
}

func (o Options) rate(ctx context.Context, strengths []float64, round int) (levels []Level, played *selfplay.TournamentResult, err error) {
	bots := make([]bot.Spec, len(strengths))
	for i, strength := range strengths {
		if bots[i], err = o.botAt(strength, i+1); err != nil {
			return nil, nil, err
		}
	}
	tournament := selfplay.TournamentOptions{
		Games: o.Games, Reach: 1, Anchor: bots[0].Name(), Book: o.Book, Rules: o.Rules, Seed: rng.Derive(o.Seed, uint64(round)), Runner: o.Runner,
	}
	stage, pool := "measuring the levels", openings.Test
	if round <= placingRounds {
		stage, pool, tournament.Games = "placing the levels, round "+strconv.Itoa(round), openings.Selection, o.Games/2
	}
	tournament.Progress = progress.Func(o.Progress).Stage(stage)
	if o.Book == nil {
		if tournament.Book, err = openings.Generate(openings.Options{Kind: openings.Level, Pool: pool, Seed: tournament.Seed, Rules: o.Rules}); err != nil {
			return nil, nil, err
		}
	}
	if played, err = selfplay.Tournament(ctx, bots, tournament); err != nil {
		return nil, nil, err
	}
	return levelsOf(bots, played), played, nil
}

func levelsOf(bots []bot.Spec, played *selfplay.TournamentResult) (levels []Level) {
	below := -1
	for i, spec := range bots {
		place := slices.IndexFunc(played.Players, func(r stats.Rating) bool { return r.Name == spec.Name() })
		level := Level{Level: i + 1, Bot: spec, Spec: spec.String(), Elo: played.Players[place].Elo, EloError: played.Players[place].EloError}
		if below >= 0 {
			level.Step = new(played.Crosstable[place][below].Estimate())
		}
		levels, below = append(levels, level), place
	}
	return levels
}

// evenStrengths returns the strengths at which the measured ratings would be evenly spaced.
func evenStrengths(strengths []float64, levels []Level) []float64 {
	const leastStep = 1 // chance can put a level below a weaker one
	ratings := make([]float64, len(levels))
	for i := 1; i < len(levels); i++ {
		ratings[i] = ratings[i-1] + max(leastStep, levels[i].Elo-levels[i-1].Elo)
	}
	var strengthAt interp.PiecewiseLinear
	_ = strengthAt.Fit(ratings, strengths) // it never returns an error
	even := floats.Span(make([]float64, len(levels)), 0, ratings[len(ratings)-1])
	for i, rating := range even {
		even[i] = strengthAt.Predict(rating)
	}
	return even
}

func (o Options) saveBots(levels []Level) error {
	if o.Dir == "" {
		return nil
	}
	for _, level := range levels {
		if err := level.Bot.Save(filepath.Join(o.Dir, fmt.Sprintf("level-%02d.toml", level.Level))); err != nil {
			return err
		}
	}
	return nil
}
