package laplacian

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

func TestGraphsOfEveryShapeAreSolvedInFewSteps(t *testing.T) {
	const nodes, half = 2000, 1000
	source := rng.Source(1)
	for name, partner := range map[string]func(node int) int{
		"anybody":    func(node int) int { return source.IntN(node) },
		"chain":      func(node int) int { return node - 1 },
		"neighbours": func(node int) int { return node - 1 - source.IntN(min(node, 10)) },
		"hubs":       func(node int) int { return source.IntN(min(node, 10)) },
		"two clubs":  func(node int) int { return node - 1 - source.IntN((node-1)%half+1) },
	} {
		var edges []Edge
		for node := 1; node < nodes; node++ {
			for range 5 {
				edges = append(edges, Edge{int32(node), int32(partner(node)), math.Exp(4 * source.Float64())})
			}
		}
		want, got := make([]float64, nodes), make([]float64, nodes)
		for i := range nodes - 1 {
			want[i] = float64(i/half) + source.Float64()
		}
		s := New(t.Context(), nodes, edges)
		s.multiply(got, want)
		testkit.Check(t, s.solve(t.Context(), got, 70))
		if !floats.EqualApprox(got, want, 0.02) {
			t.Errorf("%s: the solution is off by %v", name, floats.Distance(got, want, math.Inf(1)))
		}
	}
}
