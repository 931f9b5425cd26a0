package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"alquerque/eval"
	"alquerque/internal/regression"
)

// regress fits the features, and sets the weights and the terms, in pieces.
func (r *Result) regress(ctx context.Context, samples []sample, options Options) error {
	if options.Network {
		samples = thinned(samples)
	}
	c, err := newColumns(ctx, samples, options)
	if err != nil {
		return err
	}
	// These weights will play, so a feature that the games hardly show must stay near zero.
	// Repeats are no new evidence against that prior.
	ridge := 10 * (1 + float64(r.Repeats)/float64(max(1, r.Games-r.Repeats)))
	fitted, err := regression.Solve(ctx, c.data(), regression.Options{Ridge: ridge, Workers: options.Workers, Progress: options.Progress})
	if err != nil {
		return err
	}
	// Material, if it is among the features, is the first. If not, it is fitted alone, to give the unit.
	// Alone it also shows whether pieces count, where other features could stand in for it.
	const material, smallestPiece = 0, 0.02
	unit, alone, hasMaterial := fitted, fitted, slices.Contains(c.builtIn, eval.Material)
	if !hasMaterial || fitted.Coefficients[material] < fitted.Margin(material) {
		only := &columns{samples: samples, builtIn: []eval.Feature{eval.Material}}
		if alone, err = regression.Solve(ctx, only.data(), regression.Options{Ridge: ridge, Workers: options.Workers}); err != nil {
			return err
		}
	}
	if !hasMaterial {
		unit = alone
	}
	piece := unit.Coefficients[material]
	if piece < smallestPiece || alone.Coefficients[material] < alone.Margin(material) {
		return fmt.Errorf("%w: the games do not show that a piece is worth anything; play more of them", ErrTooLittleData)
	}
	inPieces := func(column int) (worth, margin float64) {
		if hasMaterial {
			return fitted.Ratio(column, material)
		}
		return fitted.Coefficients[column] / piece, fitted.Margin(column) / piece
	}
	const places, customPlaces = 4, 7 // a custom feature's counts may be large, and its worth small
	worths := map[string]float64{}
	for column, f := range c.builtIn {
		worth, margin := inPieces(column)
		worths[f.String()] = rounded(worth, places)
		r.Terms = append(r.Terms, Term{Feature: f, Worth: worths[f.String()], Error: rounded(margin, places)})
	}
	for i, f := range c.custom {
		worth, margin := inPieces(len(c.builtIn) + i)
		worths[f.Name] = rounded(worth/c.units[i], customPlaces)
		r.CustomTerms = append(r.CustomTerms, CustomTerm{f.Name, f.Meaning, worths[f.Name], rounded(margin/c.units[i], customPlaces)})
		r.Version = resultVersion
	}
	r.Weights, err = options.Features.New(worths, rounded(1/piece, places))
	return err
}

// groupsOf returns a row for each sample and a group for each opening, without columns.
func groupsOf(samples []sample) regression.Data {
	return regression.Data{Rows: len(samples), OpensGroup: func(i int) bool { return samples[i].opensGroup }}
}

// thinned returns whole groups from all over samples: enough for the features,
// when a network will learn the rest.
func thinned(samples []sample) (kept []sample) {
	const enough = 400_000
	oneIn, groups := len(samples)/enough+1, 0
	for _, s := range samples {
		if s.opensGroup {
			groups++
		}
		if groups%oneIn == 0 {
			kept = append(kept, s)
		}
	}
	return kept
}

func rounded(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
