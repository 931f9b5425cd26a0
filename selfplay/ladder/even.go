package ladder

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

// calibrateEvenly makes our own levels. It made those that ship, so a seed must keep its result.
func (o Options) calibrateEvenly(ctx context.Context) (*Result, error) {
	strengths := floats.Span(make([]float64, o.Levels), 0, 1)
	for number := 1; number <= placingRounds; number++ {
		placed, err := o.rate(ctx, strengths, placingRound(number))
		if err != nil {
			return nil, err
		}
		for i, even := range evenStrengths(strengths, placed.Levels) {
			strengths[i] += (even - strengths[i]) / damping(number)
		}
	}
	return o.rate(ctx, strengths, lastRound)
}

// botAt returns our bot for a strength from 0 to 1. Noise falls first and nodes rise
// late, so a weak level misjudges positions and does not search deeply either.
func (o Options) botAt(strength float64, name string) (bot.Spec, error) {
	const mostNoise, noiseFalls = 50.0, 7.0
	nodes := MinNodes * math.Pow(float64(o.Nodes)/MinNodes, strength*strength*strength)
	noise := mostNoise * (math.Exp(-noiseFalls*strength) - strength*math.Exp(-noiseFalls))
	spec, err := bot.Parse(fmt.Sprintf("alphabeta:nodes=%.0f,noise=%.2f,name=%s", nodes, math.Abs(noise), name))
	if err != nil || o.Weights == "default" {
		return spec, err
	}
	return spec.With("weights", o.Weights)
}

func levelName(number int) string { return fmt.Sprint("level ", number) }

func (o Options) rate(ctx context.Context, strengths []float64, r round) (_ *Result, err error) {
	bots := make([]bot.Spec, len(strengths))
	for i, strength := range strengths {
		if bots[i], err = o.botAt(strength, levelName(i+1)); err != nil {
			return nil, err
		}
	}
	played, err := o.play(ctx, r, bots, selfplay.TournamentOptions{Reach: 1, Anchor: bots[0].Name()})
	if err != nil {
		return nil, err
	}
	result := &Result{Games: played.Games, Warnings: played.Warnings}
	for i, spec := range bots {
		rating := ratingOf(played, spec)
		level := Level{Level: i + 1, Bot: spec, Spec: spec.String(), Elo: rating.Elo, EloError: rating.EloError}
		if i > 0 {
			level.Step = pairingOf(played, spec, bots[i-1])
		}
		result.Levels = append(result.Levels, level)
	}
	return result, nil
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
