package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"alquerque/eval"
)

var featureCount = len(eval.Features())

// ridge is the precision of the prior that pulls each coefficient to zero, in
// samples. It matters only for features that the games hardly show.
const ridge = 10

// regression is the penalised cross-entropy of the features' coefficients, which
// are in logits.
type regression struct {
	samples []sample
	workers int

	// One pass finds all of these, for the coefficients in at.
	at []float64
	moments
}

type moments struct {
	loss     float64
	gradient []float64
	hessian  *mat.SymDense
	// scatter sums the squares of each pair's gradient.
	scatter *mat.SymDense
}

func newMoments() moments {
	return moments{0, make([]float64, featureCount), mat.NewSymDense(featureCount, nil), mat.NewSymDense(featureCount, nil)}
}

func momentsOf(samples []sample, coefficients []float64) moments {
	m, ofPair := newMoments(), make([]float64, featureCount)
	var values []float64
	for i, s := range samples {
		values = eval.AppendValues(values[:0], s.position())
		logit := floats.Dot(values, coefficients)
		predicted := logistic(logit)
		m.loss += crossEntropy(logit, s.expected())
		floats.AddScaled(ofPair, predicted-s.expected(), values)
		addSquare(m.hessian, predicted*(1-predicted), values)
		if i+1 == len(samples) || samples[i+1].opensPair {
			floats.Add(m.gradient, ofPair)
			addSquare(m.scatter, 1, ofPair)
			clear(ofPair)
		}
	}
	return m
}

// addSquare is SymRankOne without its checks and copies, which cost more than the sum.
func addSquare(sum *mat.SymDense, factor float64, x []float64) {
	upper := sum.RawSymmetric().Data
	for i, value := range x {
		if value != 0 {
			floats.AddScaled(upper[i*len(x)+i:(i+1)*len(x)], factor*value, x[i:])
		}
	}
}

func (r *regression) moveTo(coefficients []float64) *moments {
	if slices.Equal(coefficients, r.at) {
		return &r.moments
	}
	r.at, r.moments = slices.Clone(coefficients), newMoments()
	for _, block := range inBlocks(r.samples, r.workers, func(samples []sample) moments { return momentsOf(samples, coefficients) }) {
		r.loss += block.loss
		floats.Add(r.gradient, block.gradient)
		r.hessian.AddSym(r.hessian, block.hessian)
		r.scatter.AddSym(r.scatter, block.scatter)
	}
	r.loss += ridge * floats.Dot(coefficients, coefficients) / 2
	floats.AddScaled(r.gradient, ridge, coefficients)
	for i := range coefficients {
		r.hessian.SetSym(i, i, r.hessian.At(i, i)+ridge)
	}
	return &r.moments
}

func (r *regression) problem() optimize.Problem {
	return optimize.Problem{
		Func: func(x []float64) float64 { return r.moveTo(x).loss },
		Grad: func(gradient, x []float64) { copy(gradient, r.moveTo(x).gradient) },
		Hess: func(hessian *mat.SymDense, x []float64) { hessian.CopySym(r.moveTo(x).hessian) },
	}
}

// regress fits the features by Newton's method.
func regress(ctx context.Context, samples []sample, options Options) (*eval.Weights, []Term, error) {
	if options.Network {
		samples = thinned(samples)
	}
	const tolerance, usualPasses = 1e-6, 8
	r := &regression{samples: samples, workers: options.Workers}
	problem, passes := r.problem(), int64(0)
	hessian := problem.Hess
	problem.Hess = func(h *mat.SymDense, x []float64) {
		hessian(h, x)
		passes++
		options.Progress("fitting features", passes, max(passes, usualPasses))
	}
	problem.Status = func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() }
	settings := &optimize.Settings{GradientThreshold: tolerance * float64(len(samples)), MajorIterations: 100}
	found, err := optimize.Minimize(problem, make([]float64, featureCount), settings, &optimize.Newton{})
	if err != nil {
		return nil, nil, fmt.Errorf("fitting the features: %w", err)
	}
	return r.inPieces(found.X)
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

// inPieces divides the coefficients by a piece's. Their covariance is the
// sandwich estimate with a cluster for each pair (Liang and Zeger, 1986), and the
// delta method carries it over to the ratios.
func (r *regression) inPieces(coefficients []float64) (*eval.Weights, []Term, error) {
	m := r.moveTo(coefficients)
	var factors mat.Cholesky
	if !factors.Factorize(m.hessian) {
		return nil, nil, errors.New("fitting the features: the loss has no single minimum")
	}
	errorOf := func(direction *mat.VecDense) float64 {
		var solved mat.VecDense
		_ = factors.SolveVecTo(&solved, direction) // the ridge keeps the matrix well conditioned
		return math.Sqrt(max(0, mat.Inner(&solved, m.scatter, &solved)))
	}
	const z95, smallestPiece = 1.959964, 0.02
	piece, direction := coefficients[eval.Material], mat.NewVecDense(featureCount, nil)
	direction.SetVec(int(eval.Material), 1)
	if piece < max(smallestPiece, z95*errorOf(direction)) {
		return nil, nil, fmt.Errorf("%w: the games do not show that a piece is worth anything; play more of them", ErrTooLittleData)
	}
	worths, terms := map[eval.Feature]float64{}, []Term(nil)
	for _, f := range eval.Features() {
		worths[f] = rounded(coefficients[f] / piece)
		direction.Zero()
		if f != eval.Material {
			direction.SetVec(int(f), 1/piece)
			direction.SetVec(int(eval.Material), -coefficients[f]/(piece*piece))
		}
		terms = append(terms, Term{Feature: f, Worth: worths[f], Error: rounded(z95 * errorOf(direction))})
	}
	weights, err := eval.New(worths, rounded(1/piece))
	return weights, terms, err
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }
