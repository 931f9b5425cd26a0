package regression

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

func TestRootAgreesWithSandwich(t *testing.T) {
	for size, tolerance := range map[int]float64{30: 1e-9, 150: 0.05} {
		source, curvature, scatter := rng.Source(1), mat.NewSymDense(size, nil), mat.NewSymDense(size, nil)
		var gradients [][]Entry
		for n := range 20 * size {
			a, row, miss := n%size, make([]float64, size), source.Float64()
			b := (a + 1 + source.IntN(size-1)) % size
			row[a], row[b] = 1, -0.5
			AddSquare(curvature, 1, row)
			AddSquare(scatter, miss*miss, row)
			gradients = append(gradients, []Entry{{a, miss}, {b, -miss / 2}})
		}
		var factors mat.Cholesky
		factors.Factorize(curvature)
		root, err := NewRoot(size, 64, slices.Values(gradients), func(b []float64) error {
			return factors.SolveVecTo(mat.NewVecDense(size, b), mat.NewVecDense(size, slices.Clone(b)))
		})
		testkit.Check(t, err)
		want, off := Sandwich(&factors, scatter), 0.0
		for i := range size {
			off += math.Abs(math.Sqrt(root.Variance(i)/want.At(i, i))-1) / float64(size)
		}
		gap := root.VarianceOfSum(Entry{1, 1}, Entry{2, -1}) / (want.At(1, 1) - 2*want.At(1, 2) + want.At(2, 2))
		if t.Logf("%d coefficients: standard errors are off by %.3f", size, off); off > tolerance || math.Abs(gap-1) > 6*tolerance {
			t.Errorf("too far off, or the variance of a gap is %v times the right one", gap)
		}
	}
}
