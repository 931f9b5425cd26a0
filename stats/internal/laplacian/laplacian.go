// Package laplacian solves L x = b for the Laplacian L of a weighted graph, in time
// and memory that grow about as the edges do. gonum has no sparse solver.
package laplacian

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/rng"
)

// Edge joins two different nodes. Its weight is positive.
type Edge struct {
	A, B   int32
	Weight float64
}

// System is a connected graph whose last node, the ground, is held at zero. It is safe for concurrent use.
type System struct {
	edges []Edge
	// guess turns a residual into a rough solution, in place.
	guess     func(x []float64)
	tolerance float64
}

// New prepares to solve a graph. Where everybody is a few edges from everybody, the nodes'
// degrees guide the solver well enough. Long, thin graphs need an elimination, whose steps cost more.
func New(ctx context.Context, nodes int, edges []Edge) *System {
	degrees, trial, source := make([]float64, nodes), make([]float64, nodes), rng.Source(1)
	for _, e := range edges {
		degrees[e.A] += e.Weight
		degrees[e.B] += e.Weight
	}
	for i := range trial {
		trial[i] = source.Float64() - 0.5
	}
	// Degrees hide the error across a weak link, so their tolerance is the stricter.
	const patience = 60
	s := &System{edges, func(x []float64) { floats.Div(x, degrees) }, 1e-8}
	if errors.Is(s.solve(ctx, trial, patience), errNoSolution) {
		s.guess, s.tolerance = eliminate(nodes, edges).solve, 1e-4
	}
	return s
}

var errNoSolution = errors.New("the equations have no clear solution")

// Solve replaces b by x. The ground's element is ignored, and becomes zero.
func (s *System) Solve(ctx context.Context, b []float64) error { return s.solve(ctx, b, 1000) }

// solve is the method of conjugate gradients, with guess as the preconditioner.
func (s *System) solve(ctx context.Context, x []float64, steps int) error {
	ground, residual := len(x)-1, slices.Clone(x)
	direction, work := make([]float64, len(x)), make([]float64, len(x))
	clear(x)
	var first, last float64
	for step := range steps {
		copy(work, residual)
		s.guess(work)
		work[ground] = 0
		size := floats.Dot(work, residual)
		if step == 0 {
			first, last = size, size
		}
		if err := ctx.Err(); err != nil || size <= s.tolerance*s.tolerance*first {
			return err
		}
		floats.AddScaledTo(direction, work, size/last, direction)
		s.multiply(work, direction)
		length := size / floats.Dot(direction, work)
		floats.AddScaled(x, length, direction)
		floats.AddScaled(residual, -length, work)
		last = size
	}
	return errNoSolution
}

func (s *System) multiply(product, x []float64) {
	clear(product)
	for _, e := range s.edges {
		flow := e.Weight * (x[e.A] - x[e.B])
		product[e.A] += flow
		product[e.B] -= flow
	}
}
