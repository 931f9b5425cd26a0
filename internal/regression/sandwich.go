// Package regression holds what the project's regressions share: the covariance of
// coefficients when rows come in groups, the check for columns that others determine,
// and ridge-regularised logistic regression. No result depends on the number of workers.
package regression

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Sandwich returns the covariance of coefficients that minimise a loss, H⁻¹ S H⁻¹ (Liang
// and Zeger, 1986). The curvature H is the loss's Hessian at the minimum. The scatter S
// sums the square of each independent group's gradient there. The estimate is too small
// when groups are few, which callers must allow for.
func Sandwich(curvature *mat.Cholesky, scatter *mat.SymDense) *mat.Dense {
	// Both solve even where they warn of the condition.
	var half, covariance mat.Dense
	_ = curvature.SolveTo(&half, scatter)
	_ = curvature.SolveTo(&covariance, half.T())
	return &covariance
}

// Variance returns that of a sum of coefficients, each times its factor.
func Variance(covariance mat.Matrix, factors []float64) float64 {
	direction := mat.NewVecDense(len(factors), factors)
	return max(0, mat.Inner(direction, covariance, direction))
}

// AddSquare adds factor·x·xᵀ to sum. It is SymRankOne without its checks and copies,
// which cost more than the sum.
func AddSquare(sum *mat.SymDense, factor float64, x []float64) {
	upper := sum.RawSymmetric().Data
	for i, value := range x {
		if value != 0 {
			floats.AddScaled(upper[i*len(x)+i:(i+1)*len(x)], factor*value, x[i:])
		}
	}
}
