package mcts

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func inOrder(p game.Position) []game.Move {
	return slices.SortedFunc(slices.Values(p.Moves()), game.Move.Compare)
}

// favouring gives one move the weight favour, and the others the weight rest.
func favouring(favourite game.Move, favour, rest float64) Policy {
	return PolicyFunc(func(_ game.Position, moves []game.Move, priors []float64) {
		for i, m := range moves {
			if priors[i] = rest; m == favourite {
				priors[i] = favour
			}
		}
	})
}

func TestAPolicySteersTheVisits(t *testing.T) {
	for _, playouts := range []bool{false, true} {
		visitsOf := func(i int, policy Policy) int32 {
			return New(Options{Playouts: playouts, Policy: policy}).Search(t.Context(), game.Start(), Limits{Iterations: 100}).Visits[i]
		}
		for i, m := range inOrder(game.Start()) {
			if favoured, shunned := visitsOf(i, favouring(m, 100, 1)), visitsOf(i, favouring(m, 1, 100)); favoured <= shunned {
				t.Errorf("playouts %v: %v has %d visits when favoured, and %d when shunned", playouts, m, favoured, shunned)
			}
		}
	}
}

func TestVisitsFitTheLegalMovesUnderAnyOptions(t *testing.T) {
	weights := rapid.SampledFrom([]float64{0, 1, -1, math.NaN(), math.Inf(1), math.MaxFloat64})
	rapid.Check(t, func(rt *rapid.T) {
		p := playable(game.MaxPieces).Draw(rt, "position")
		options := Options{
			Playouts: rapid.Bool().Draw(rt, "playouts"), Dirichlet: rapid.Float64Range(0, 1).Draw(rt, "dirichlet"),
			Temperature: rapid.SampledFrom([]float64{0, 1e-300, 0.1, 1, 10}).Draw(rt, "temperature"),
			Policy:      favouring(p.Moves()[0], weights.Draw(rt, "favour"), weights.Draw(rt, "rest")),
		}
		found := New(options).Search(t.Context(), p, Limits{Iterations: rapid.Int64Range(1, 200).Draw(rt, "iterations")})
		if err := record.CheckVisits(p, found.Visits); err != nil || !p.Legal(found.Move) {
			rt.Fatalf("%+v: %v", found, err)
		}
		chosen := found.Visits[slices.Index(inOrder(p), found.Move)]
		if chosen == 0 || options.Temperature == 0 && chosen < slices.Max(found.Visits) {
			rt.Fatalf("%v has %d of the visits %v", found.Move, chosen, found.Visits)
		}
	})
}

func TestVisitsOfAProvenRootGoOnlyToRightMoves(t *testing.T) {
	truth, proofs := testtables.Build(t, 4), 0
	rapid.Check(t, func(rt *rapid.T) {
		p := playable(2).Draw(rt, "position")
		found := New(Options{Dirichlet: 0.25}).Search(t.Context(), p, Limits{Iterations: 500})
		if found.Proven == solver.Unknown {
			return
		}
		proofs++
		for i, m := range inOrder(p) {
			if after, _ := truth.Probe(p.Play(m)); found.Visits[i] > 0 && after.Opposite() != found.Proven {
				rt.Fatalf("%v throws away a %v, and has %d visits", m, found.Proven, found.Visits[i])
			}
		}
	})
	if proofs == 0 {
		t.Error("no root was proven")
	}
}

// A share of a flat Dirichlet distribution over n moves has the mean 1/n and the variance (n-1)/(n²(n+1)).
func TestNoiseIsAFlatDirichletDrawAndIsTakenBack(t *testing.T) {
	s := New(Options{Dirichlet: 1})
	s.Search(t.Context(), game.Start(), Limits{Iterations: 1})
	children := s.tree.childrenOf(&s.tree.nodes[root])
	clean, shares := slices.Clone(children), make([][]float64, len(children))
	for range 20_000 {
		s.addNoise()
		for i, child := range children {
			shares[i] = append(shares[i], float64(child.bonusWeight))
		}
		s.removeNoise()
	}
	n := float64(len(children))
	for i := range shares {
		if mean, variance := stat.MeanVariance(shares[i], nil); math.Abs(mean-1/n) > 0.005 || math.Abs(variance-(n-1)/(n*n*(n+1))) > 0.002 {
			t.Errorf("move %d: mean %.4f, variance %.4f", i, mean, variance)
		}
	}
	if !slices.Equal(children, clean) {
		t.Error("the noise stayed in the tree")
	}
}

func TestTemperatureDrawsByVisitsAndTheSeed(t *testing.T) {
	const draws = 2000
	for _, temperature := range []float64{0.7, 1, 3} {
		s, drawn := New(Options{Temperature: temperature, Policy: favouring(game.Move{}, 1, 1)}), map[game.Move]float64{}
		search := func(seed uint64) Result {
			s.Reset(seed)
			return s.Search(t.Context(), game.Start(), Limits{Iterations: 12})
		}
		for seed := range uint64(draws) {
			m := search(seed).Move
			if drawn[m]++; seed < 50 && search(seed).Move != m {
				t.Fatalf("seed %d gives two moves", seed)
			}
		}
		odds, sum := []float64{}, 0.0
		for i, visits := range search(0).Visits {
			odds = append(odds, math.Pow(float64(visits), 1/temperature))
			sum += odds[i]
		}
		for i, m := range inOrder(game.Start()) {
			if got, want := drawn[m]/draws, odds[i]/sum; math.Abs(got-want) > 0.035 {
				t.Errorf("temperature %v: %v was drawn in %.3f of the searches, want %.3f", temperature, m, got, want)
			}
		}
	}
}
