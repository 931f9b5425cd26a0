package regression

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"alquerque/internal/parallel"
)

// leastRidge is the precision of a prior that pulls each coefficient to zero. It is that of a
// fifth of a row: enough to keep a coefficient finite, and too little to pass for evidence.
const leastRidge = 0.05

// objective is the penalised cross-entropy of the coefficients.
type objective struct {
	data    Data
	workers int
	ridge   float64

	// One pass finds all the moments, for the coefficients in at.
	at []float64
	moments
}

type moments struct {
	loss     float64
	gradient []float64
	hessian  *mat.SymDense
}

func newMoments(columns int) moments {
	return moments{0, make([]float64, columns), mat.NewSymDense(columns, nil)}
}

func (o *objective) problem() optimize.Problem {
	return optimize.Problem{
		Func: func(x []float64) float64 { return o.moveTo(x).loss },
		Grad: func(gradient, x []float64) { copy(gradient, o.moveTo(x).gradient) },
		Hess: func(hessian *mat.SymDense, x []float64) { hessian.CopySym(o.moveTo(x).hessian) },
	}
}

func (o *objective) moveTo(coefficients []float64) *moments {
	if slices.Equal(coefficients, o.at) {
		return &o.moments
	}
	o.at, o.moments = slices.Clone(coefficients), newMoments(o.data.Columns)
	for _, block := range InBlocks(o.data, o.workers, func(from, to int) moments { return o.data.moments(from, to, coefficients) }) {
		o.loss += block.loss
		floats.Add(o.gradient, block.gradient)
		o.hessian.AddSym(o.hessian, block.hessian)
	}
	o.loss += o.ridge * floats.Dot(coefficients, coefficients) / 2
	floats.AddScaled(o.gradient, o.ridge, coefficients)
	for i := range coefficients {
		o.hessian.SetSym(i, i, o.hessian.At(i, i)+o.ridge)
	}
	return &o.moments
}

func (d Data) moments(from, to int, coefficients []float64) moments {
	m, ofGroup, buffer := newMoments(d.Columns), make([]float64, d.Columns), make([]float64, 0, d.Columns)
	for i := from; i < to; i++ {
		values, target := d.Row(i, buffer)
		logit := floats.Dot(values, coefficients)
		predicted := Logistic(logit)
		m.loss += CrossEntropy(logit, target)
		floats.AddScaled(ofGroup, predicted-target, values)
		AddSquare(m.hessian, predicted*(1-predicted), values)
		if d.endsGroup(i) {
			floats.Add(m.gradient, ofGroup)
			clear(ofGroup)
		}
	}
	return m
}

func (d Data) endsGroup(i int) bool { return i+1 == d.Rows || d.OpensGroup == nil || d.OpensGroup(i+1) }

// InBlocks sums up blocks of rows in parallel, and returns the sums in order. A
// block holds whole groups, and its bounds do not depend on the workers.
func InBlocks[Sum any](d Data, workers int, sum func(from, to int) Sum) []Sum {
	const blockSize = 1 << 14
	bounds := []int{0}
	for end := 0; end < d.Rows; bounds = append(bounds, end) {
		end = min(end+blockSize, d.Rows)
		for !d.endsGroup(end - 1) {
			end++
		}
	}
	sums := make([]Sum, len(bounds)-1)
	parallel.Each(workers, len(sums), func(i int) { sums[i] = sum(bounds[i], bounds[i+1]) })
	return sums
}
