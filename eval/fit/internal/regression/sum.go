package regression

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Sum returns the sum of the coefficients, each times its factor, and half its 95% interval.
func (f *Fit) Sum(factors []float64) (sum, margin float64) {
	return floats.Dot(factors, f.Coefficients), f.marginAlong(mat.NewVecDense(len(factors), factors))
}
