// Package fit learns evaluation weights from games: the readable features by
// regularised logistic regression, and on request a network for what they miss.
//
// The result depends on the data and the seed, but not on the number of workers.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/internal/progress"
	"alquerque/solver"
)

// Options configures a fit. The zero value fits the features to the games' results.
type Options struct {
	// From is what the fit is compared with, and where a network's training goes
	// on from; nil means [eval.Plain].
	From *eval.Weights
	// Features are what is fitted. Nil means those of From: our own, unless a
	// [eval.FeatureSet] made or loaded it.
	Features *eval.FeatureSet
	// Network learns tables over groups of points beside the features. It needs
	// some tens of thousands of games.
	Network bool
	// Epochs is how often the network sees each position; zero means 4.
	Epochs int
	// Scores is how much, from 0 to 1, a move's search score replaces all that
	// happened after it as the target.
	Scores float64
	// Tables, unless nil, gives its exact value to each position it holds, and
	// through them to the positions before.
	Tables *solver.Tables
	// Nearby is how many more positions to take from the tables for each one that a
	// game reached, a few random moves away from it.
	Nearby int
	// Solved holds more positions with their exact values.
	Solved []Solved
	// MaxPositions bounds the memory: beyond it, a random share of each game's
	// positions is used. Each takes 12 bytes, and 2 for each custom feature. Zero
	// means 40 million.
	MaxPositions int
	Seed         uint64
	// Workers is the number of threads; zero means one for each core.
	Workers int
	// Progress, unless nil, is told how far each stage has come.
	Progress progress.Func
}

// ErrTooLittleData marks the error of a fit whose games cannot say what a piece is worth.
var ErrTooLittleData = errors.New("too little data")

// Games fits weights to the quiet positions of finished games. One opening in ten is held
// out, to measure the fit. All games of an opening are one observation in the intervals.
func Games(ctx context.Context, games datasets.Set, options Options) (*Result, error) {
	if !(options.Scores >= 0 && options.Scores <= 1) {
		return nil, fmt.Errorf("the weight of search scores is %v (accepted: 0 to 1)", options.Scores)
	}
	options.From = cmp.Or(options.From, eval.Plain())
	options.Features = cmp.Or(options.Features, options.From.FeatureSet())
	options.Epochs = cmp.Or(options.Epochs, 4)
	options.MaxPositions = cmp.Or(options.MaxPositions, 40_000_000)
	data, err := collect(ctx, games, options)
	if err != nil {
		return nil, err
	}
	if err := data.check(); err != nil {
		return nil, err
	}
	result := &Result{Format: resultFormat, Version: 1, Games: data.games, Repeats: data.repeats, Positions: len(data.training), HeldOut: len(data.heldOut)}
	result.Warnings = data.warnings
	if err := tryFeatures(ctx, data.heldOut, options); err != nil {
		return nil, err
	}
	if err := result.regress(ctx, data.training, options); err != nil {
		return nil, err
	}
	if options.Network {
		if err := tryFeatures(ctx, data.training, options); err != nil {
			return nil, err
		}
		if result.Weights, err = trainNetwork(ctx, result.Weights, data.training, options); err != nil {
			return nil, err
		}
	}
	result.measure(data.heldOut, options)
	return result, nil
}
