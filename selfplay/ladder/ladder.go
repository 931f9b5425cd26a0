// Package ladder calibrates a row of bots at even steps of rating.
//
// One dial, from 0 to 1, sets a bot's strength: it buys more nodes and a less
// noisy evaluation. Tournaments between neighbours measure what the dial is
// worth, and the levels are moved to where the steps come out even.
package ladder

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// Options says what ladder to build.
type Options struct {
	// Weights is a value of the bots' weights key.
	Weights string
	Levels  int
	// Nodes is the strongest level's budget.
	Nodes int64
	// Games is the number for each pairing of the last tournament. The earlier ones play half.
	Games int64
	Seed  uint64
	Rules game.Rules
	// Book is nil for generated openings: the last tournament's are then not among the earlier ones'.
	Book     *openings.Book
	Runner   selfplay.Runner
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

const (
	placingRounds = 3
	// MinNodes is the weakest level's budget: enough to look at every move.
	MinNodes = 40
)

// Calibrate places the levels and then measures them.
func Calibrate(ctx context.Context, options Options) (*Result, error) {
	dials := floats.Span(make([]float64, options.Levels), 0, 1)
	for round := 1; ; round++ {
		levels, played, err := options.rate(ctx, dials, round)
		if err != nil {
			return nil, err
		}
		if round > placingRounds {
			return &Result{Levels: levels, Games: played.Games, Warnings: played.Warnings}, nil
		}
		// Each round moves the dials less, which averages the rounds' errors.
		for i, even := range evenDials(dials, levels) {
			dials[i] += (even - dials[i]) / max(1, float64(round)*0.7)
		}
	}
}

// botAt returns the bot for a place on the dial. Noise falls first and nodes
// rise late, so a weak level misjudges a position but has no deep insight either.
func (o Options) botAt(dial float64, level int) (bot.Spec, error) {
	const mostNoise, noiseFalls = 50.0, 7.0
	nodes := MinNodes * math.Pow(float64(o.Nodes)/MinNodes, dial*dial*dial)
	noise := mostNoise * (math.Exp(-noiseFalls*dial) - dial*math.Exp(-noiseFalls))
	spec, err := bot.Parse(fmt.Sprintf("alphabeta:nodes=%.0f,noise=%.2f,name=level %d", nodes, math.Abs(noise), level))
	if err != nil || o.Weights == "default" {
		return spec, err
	}
	return spec.With("weights", o.Weights)
}

func (o Options) rate(ctx context.Context, dials []float64, round int) (levels []Level, played *selfplay.TournamentResult, err error) {
	bots := make([]bot.Spec, len(dials))
	for i, dial := range dials {
		if bots[i], err = o.botAt(dial, i+1); err != nil {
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
	tournament.Progress = func(done, total int64) { o.Progress(stage, done, total) }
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

// evenDials returns the dials at which the measured ratings would be evenly spaced.
func evenDials(dials []float64, levels []Level) []float64 {
	const leastStep = 1 // chance can put a level below a weaker one
	ratings := make([]float64, len(levels))
	for i := 1; i < len(levels); i++ {
		ratings[i] = ratings[i-1] + max(leastStep, levels[i].Elo-levels[i-1].Elo)
	}
	var dialAt interp.PiecewiseLinear
	_ = dialAt.Fit(ratings, dials) // it never returns an error
	even := floats.Span(make([]float64, len(levels)), 0, ratings[len(ratings)-1])
	for i, rating := range even {
		even[i] = dialAt.Predict(rating)
	}
	return even
}

// SaveBots writes a bot file for each level into dir.
func (r *Result) SaveBots(dir string) error {
	for _, level := range r.Levels {
		if err := level.Bot.Save(filepath.Join(dir, fmt.Sprintf("level-%02d.toml", level.Level))); err != nil {
			return err
		}
	}
	return nil
}
