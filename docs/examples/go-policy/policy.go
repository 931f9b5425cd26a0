package main

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"alquerque/datasets/positions"
	"alquerque/game"
)

// The model is a network of one layer: each piece votes for or against each move number,
// and one more weight says what the move leaves after any forced captures. That last one
// also tells apart the capture chains that share a number.
const (
	inputs   = 1 + 2*game.Size*game.Size // a bias, and each point for each side
	outcomes = 5 * 3                     // two pieces down to two up; then nobody, we or they have a choice of captures
	size     = game.MoveNumbers*inputs + outcomes
)

// appendFeatures appends the indexes of the weights whose sum is the move's logit.
func appendFeatures(features []uint16, p game.Position, m game.Move) []uint16 {
	number, sides := m.Number(), [2]game.Points{p.Mover(), p.Other()}
	if p.Side() == game.White { // Turn the board upside down, so that both colours share the weights.
		file, rank, across, along := number/45, number/9%5, number/3%3, number%3
		number, sides = 45*file+9*(4-rank)+3*across+2-along, [2]game.Points{sides[0].Flip(), sides[1].Flip()}
	}
	features = append(features, uint16(number*inputs))
	for side, pieces := range sides {
		for at := range pieces.All() {
			features = append(features, uint16(number*inputs+1+2*(game.Size*at.File()+at.Rank())+side))
		}
	}
	end, choice := p.Play(m).PlayOnlyCaptures()
	gain := end.Pieces(p.Side()).Count() - end.Pieces(p.Side().Opponent()).Count() - (p.Mover().Count() - p.Other().Count())
	outcome := 3 * (2 + max(-2, min(2, gain)))
	if choice && end.Side() == p.Side() {
		outcome++
	} else if choice {
		outcome += 2
	}
	return append(features, uint16(size-outcomes+outcome))
}

// policy holds the weights. It is an mcts.Policy, and allocates nothing.
type policy []float64

func (w policy) Priors(p game.Position, moves []game.Move, priors []float64) {
	var scratch [2 + 2*game.MaxPieces]uint16
	for i, m := range moves {
		priors[i] = math.Exp(w.logit(appendFeatures(scratch[:0], p, m)))
	}
}

func (w policy) logit(features []uint16) (sum float64) {
	for _, f := range features {
		sum += w[f]
	}
	return sum
}

// sample is a position: the features of each legal move, and its share of the visits.
type sample struct {
	features [][]uint16
	shares   []float64
}

func sampleOf(row positions.Row) (s sample) {
	for i, m := range row.LegalMoves() {
		s.features = append(s.features, appendFeatures(make([]uint16, 0, 2+row.Position.PieceCount()), row.Position, m))
		s.shares = append(s.shares, float64(row.Visits()[i]))
	}
	floats.Scale(1/floats.Sum(s.shares), s.shares)
	return s
}

// fit minimises the cross-entropy between the policy and the visits.
func fit(samples []sample) (policy, error) {
	const decay = 1 // keeps the weights of rare moves near zero
	gradient, logits := make([]float64, size), []float64{}
	loss := func(w []float64) float64 {
		sum := decay * floats.Dot(w, w) / 2
		floats.ScaleTo(gradient, decay, w)
		for _, s := range samples {
			logits = logits[:0]
			for _, features := range s.features {
				logits = append(logits, policy(w).logit(features))
			}
			total := floats.LogSumExp(logits)
			sum += total - floats.Dot(s.shares, logits)
			for i, features := range s.features {
				excess := math.Exp(logits[i]-total) - s.shares[i]
				for _, f := range features {
					gradient[f] += excess
				}
			}
		}
		return sum
	}
	// gonum asks for a gradient only where it has just asked for the loss.
	problem := optimize.Problem{Func: loss, Grad: func(to, _ []float64) { copy(to, gradient) }}
	result, err := optimize.Minimize(problem, make([]float64, size), &optimize.Settings{MajorIterations: 60}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	return result.X, nil
}
