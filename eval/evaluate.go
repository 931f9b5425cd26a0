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
	return w.addNetwork(w.sumFeatures(p), p)
}

// sumFeatures is the score without the network, before it is bounded. It gives what
// the values of [AppendValues] do, times their weights.
func (w *Weights) sumFeatures(p game.Position) Score {
	mine, theirs := viewsOf(p)
	place := func(i uint) int64 { return int64(w.places[i][uint8(mine>>(8*i))]) }
	sum := place(0) + place(1) + place(2) + place(3) + place(4) + place(5) + place(6) + place(7)
	term := func(f Feature, count int32) int64 { return int64(w.fixed[f]) * int64(count) }
	lead := mine.lead()
	sum += term(EndgameLead, lead*belowPar(p)) + term(FadingLead, lead*faded(p)) + term(Tempo, 1)
	reach, safe, supported, threatening, passed := patternsOf(mine, theirs)
	sum += term(Mobility, reach.lead()) + term(SafeMobility, safe.lead()) + term(Support, supported.lead()) +
		term(Threats, threatening.lead()) + term(Passed, passed.lead())
	if w.custom != nil {
		const most = fixedOne << 30 // far beyond Limit, and within a Score
		sum = max(-most, min(sum+w.customSum(p), most))
	}
	return Score(sum / fixedOne)
}

func (w *Weights) addNetwork(features Score, p game.Position) Score {
	sum := int64(features)
	if w.network != nil {
		mine, theirs := viewsOf(p)
		sum += w.network.Evaluate(mine.first(), theirs.first(), p.StepsLeft())
	}
	return Score(max(-int64(Limit), min(sum, int64(Limit))))
}

// placeTable holds what pieces are worth by where they stand, for each byte of [views].
type placeTable [8][256]int32

func (table *placeTable) fill(fixed *[featureCount]int32) {
	for i := range table {
		for pieces := range table[i] {
			for f, points := range places {
				table[i][pieces] += fixed[f] * (views(pieces) << (8 * i) & points).lead()
			}
		}
	}
}
