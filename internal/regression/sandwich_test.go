package regression

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestSandwichByHand(t *testing.T) {
	// H⁻¹ is [2 -1; -1 2]/3, which turns the gradients (3, 0) and (3, 3) into (2, -1) and (1, 1).
	var curvature mat.Cholesky
	curvature.Factorize(mat.NewSymDense(2, []float64{2, 1, 1, 2}))
	scatter := mat.NewSymDense(2, nil)
	AddSquare(scatter, 1, []float64{3, 0})
	AddSquare(scatter, 1, []float64{3, 3})
	covariance := Sandwich(&curvature, scatter)
	if !mat.EqualApprox(covariance, mat.NewDense(2, 2, []float64{5, -1, -1, 2}), 1e-12) {
		t.Errorf("got\n%v", mat.Formatted(covariance))
	}
	if got := Variance(covariance, []float64{1, -1}); math.Abs(got-9) > 1e-12 {
		t.Errorf("the difference has the variance %v, want 9", got)
	}
}
