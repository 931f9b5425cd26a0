package fit

import (
	"context"
	"fmt"
	"math"

	"alquerque/eval"
	"alquerque/eval/fit/internal/regression"
)

// regress fits the features, and gives their weights in pieces.
func regress(ctx context.Context, samples []sample, options Options) (*eval.Weights, []Term, error) {
	if options.Network {
		samples = thinned(samples)
	}
	data := groupsOf(samples)
	data.Columns = len(eval.Features())
	data.Row = func(i int, buffer []float64) ([]float64, float64) {
		return eval.AppendValues(buffer, samples[i].position()), samples[i].expected()
	}
	fitted, err := regression.Solve(ctx, data, regression.Options{Workers: options.Workers, Progress: options.Progress})
	if err != nil {
		return nil, nil, err
	}
	const smallestPiece = 0.02
	piece := fitted.Coefficients[eval.Material]
	if piece < max(smallestPiece, fitted.Margin(int(eval.Material))) {
		return nil, nil, fmt.Errorf("%w: the games do not show that a piece is worth anything; play more of them", ErrTooLittleData)
	}
	worths, terms := map[eval.Feature]float64{}, []Term(nil)
	for _, f := range eval.Features() {
		worth, margin := fitted.Ratio(int(f), int(eval.Material))
		worths[f] = rounded(worth)
		terms = append(terms, Term{Feature: f, Worth: worths[f], Error: rounded(margin)})
	}
	weights, err := eval.New(worths, rounded(1/piece))
	return weights, terms, err
}

// groupsOf returns a row for each sample and a group for each pair of games, without columns.
func groupsOf(samples []sample) regression.Data {
	return regression.Data{Rows: len(samples), OpensGroup: func(i int) bool { return samples[i].opensPair }}
}

// thinned returns whole pairs from all over samples: enough for the features,
// when a network will learn the rest.
func thinned(samples []sample) (kept []sample) {
	const enough = 400_000
	oneIn, pairs := len(samples)/enough+1, 0
	for _, s := range samples {
		if s.opensPair {
			pairs++
		}
		if pairs%oneIn == 0 {
			kept = append(kept, s)
		}
	}
	return kept
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }
