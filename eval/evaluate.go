package eval

import "alquerque/game"

// Evaluator is an evaluation function that the searches can use. [*Weights] is one.
//
// The searches take a lead of one piece to mean odds of e to 1. An evaluator can
// name another lead with a method like [Weights.Scale].
type Evaluator interface {
	// Evaluate scores p for the mover, in hundredths of a piece. It is meant for
	// unfinished positions in which the mover has no capture. The searches remember
	// scores, so it must depend on p alone, and they hold it within ±[Limit].
	Evaluate(p game.Position) Score
}

// EvaluatorFunc makes a function an [Evaluator].
type EvaluatorFunc func(game.Position) Score

// Evaluate returns f(p).
func (f EvaluatorFunc) Evaluate(p game.Position) Score { return f(p) }

// Evaluate scores p for the mover. It is meant for unfinished positions in which
// the mover has no capture, and does not allocate.
func (w *Weights) Evaluate(p game.Position) Score {
	var counts featureCounts
	mine, theirs := viewsOf(p)
	counts.measure(mine, theirs, p.StepsLeft())
	var sum int64
	term := func(f int) int64 { return int64(counts[f]) * int64(w.fixed[f]) }
	for f := 0; f <= len(counts)-4; f += 4 { // the compiler unrolls no loop
		sum += term(f) + term(f+1) + term(f+2) + term(f+3)
	}
	if w.custom != nil {
		sum += w.customSum(p)
	}
	sum /= fixedOne
	if w.network != nil {
		sum += w.network.Evaluate(mine.first(), theirs.first(), p.StepsLeft())
	}
	return Score(max(-int64(Limit), min(sum, int64(Limit))))
}
