package regression

import (
	"cmp"
	"errors"
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"alquerque/internal/parallel"
	"alquerque/internal/rng"
)

// Entry is an element of a sparse vector.
type Entry struct {
	Column int
	Value  float64
}

// Root is the covariance of [Sandwich] for more coefficients than a matrix could hold. It
// keeps H⁻¹Z, where ZZᵀ = S: a row of possible errors for each coefficient.
type Root struct {
	errors, noise *mat.Dense // H⁻¹Z and Z
	diagonal      []float64  // of S
}

// NewRoot takes the gradients whose squares add up to S, with no column twice in one, and a
// function that replaces b by H⁻¹b, which it calls from several goroutines. The root is exact
// for up to 128 coefficients. Beyond that it holds so many draws, each a sum of the gradients
// with random signs, and a standard error is off by at most about 1/√(2 draws).
func NewRoot(coefficients, draws int, gradients iter.Seq[[]Entry], solve func(b []float64) error) (*Root, error) {
	const mostExact = 128
	r := &Root{diagonal: make([]float64, coefficients)}
	if coefficients > mostExact {
		r.drawNoise(draws, gradients)
	} else if !r.factorNoise(gradients) {
		return nil, errors.New("the errors of the fit cannot be measured")
	}
	_, draws = r.noise.Dims()
	r.errors = mat.NewDense(coefficients, draws, nil)
	failures := make([]error, draws)
	parallel.Each(0, draws, func(draw int) {
		column := mat.Col(nil, draw, r.noise)
		failures[draw] = solve(column)
		r.errors.SetCol(draw, column)
	})
	return r, cmp.Or(failures...)
}

func (r *Root) drawNoise(draws int, gradients iter.Seq[[]Entry]) {
	r.noise = mat.NewDense(len(r.diagonal), draws, nil)
	signs, size, source := make([]float64, draws), 1/math.Sqrt(float64(draws)), rng.Source(rng.Mix(uint64(draws)))
	for gradient := range gradients {
		var bits uint64
		for i := range signs {
			if bits >>= 1; i%64 == 0 {
				bits = source.Uint64()
			}
			signs[i] = size * float64(2*int(bits&1)-1)
		}
		for _, e := range gradient {
			floats.AddScaled(r.noise.RawRowView(e.Column), e.Value, signs)
			r.diagonal[e.Column] += e.Value * e.Value
		}
	}
}

func (r *Root) factorNoise(gradients iter.Seq[[]Entry]) (ok bool) {
	scatter := mat.NewSymDense(len(r.diagonal), nil)
	upper := scatter.RawSymmetric()
	for gradient := range gradients {
		for _, a := range gradient {
			for _, b := range gradient {
				upper.Data[a.Column*upper.Stride+b.Column] += a.Value * b.Value
			}
			r.diagonal[a.Column] += a.Value * a.Value
		}
	}
	var factors mat.Cholesky
	if ok = factors.Factorize(scatter); ok {
		r.noise = mat.DenseCopyOf(factors.RawU().T())
	}
	return ok
}

// MeasureFrom makes some coefficients stand for their distances from the mean of origin.
func (r *Root) MeasureFrom(origin, coefficients []int) {
	mean := make([]float64, r.errors.RawMatrix().Cols)
	for _, i := range origin {
		floats.AddScaled(mean, 1/float64(len(origin)), r.errors.RawRowView(i))
	}
	for _, i := range coefficients {
		floats.Sub(r.errors.RawRowView(i), mean)
	}
}

// Variance returns that of a coefficient. Most of its error follows its own noise, whose
// variance is known, so the luck of the draws is taken out of that part.
func (r *Root) Variance(i int) float64 {
	own, noise := r.errors.RawRowView(i), r.noise.RawRowView(i)
	drawn := floats.Dot(noise, noise)
	slope := floats.Dot(own, noise) / drawn
	return max(0, floats.Dot(own, own)+slope*slope*(r.diagonal[i]-drawn))
}

// VarianceOfSum returns that of a sum of coefficients, each times its factor.
func (r *Root) VarianceOfSum(factors ...Entry) (variance float64) {
	for _, a := range factors {
		for _, b := range factors {
			variance += a.Value * b.Value * floats.Dot(r.errors.RawRowView(a.Column), r.errors.RawRowView(b.Column))
		}
	}
	return max(0, variance)
}
