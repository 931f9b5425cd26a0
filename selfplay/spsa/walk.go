package spsa

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/rng"
)

// walk is the arithmetic of SPSA (Spall, 1992), with the gains stated by their
// final values as fishtest states them. After k of n pairs:
//
//	probe = step (n/k)^0.101
//	gain  = rate step² ((1.1n)/(0.1n + k))^0.602
//	value += gain/probe × sign × (wins - losses of the plus side) / spread
//
// The spread is that of a pair's wins less losses so far. Without it, bots that
// draw nine games in ten would hardly move.
type walk struct {
	parameters []Parameter
	values     []float64
	seed       uint64
	rate       float64
	// done and total count pairs.
	done, total int64
	// squares sums the square of each pair's lead.
	squares float64
}

func newWalk(parameters []Parameter, pairs int64, rate float64, seed uint64) *walk {
	w := &walk{parameters: parameters, seed: seed, rate: rate, total: pairs}
	for _, p := range parameters {
		w.values = append(w.values, p.Start)
	}
	return w
}

// trial is one iteration: two sets of values on opposite sides of the current ones.
type trial struct {
	pairs       int64
	plus, minus []float64
	// perWin is how far each value moves for each game that plus wins.
	perWin []float64
}

func (w *walk) propose(batch int64) trial {
	t := trial{pairs: min(batch, w.total-w.done)}
	n, k := float64(w.total), float64(w.done+t.pairs)
	// Games take their seeds from two labels, so one label keeps these apart.
	random := rng.Source(rng.Derive(w.seed, uint64(w.done)))
	for i, p := range w.parameters {
		probe := p.Step * math.Pow(n/k, 0.101) * float64(2*random.IntN(2)-1)
		gain := w.rate * p.Step * p.Step * math.Pow(1.1*n/(0.1*n+k), 0.602)
		dither := random.Float64()
		t.plus = append(t.plus, p.round(w.values[i]+probe, dither))
		t.minus = append(t.minus, p.round(w.values[i]-probe, dither))
		t.perWin = append(t.perWin, gain/probe)
	}
	return t
}

// advance moves the values by the plus side's wins less its losses in each pair.
func (w *walk) advance(t trial, leads []float64) {
	const assumedPairs = 8 // with a spread of 1, so that early luck causes no leap
	w.done += t.pairs
	w.squares += floats.Dot(leads, leads)
	spread := math.Sqrt((w.squares + assumedPairs) / float64(w.done+assumedPairs))
	for i, p := range w.parameters {
		w.values[i] = p.clamp(w.values[i] + t.perWin[i]*floats.Sum(leads)/spread)
	}
}

// rounded returns the current values as a bot can take them.
func (w *walk) rounded() []float64 {
	values := make([]float64, len(w.values))
	for i, p := range w.parameters {
		values[i] = p.round(w.values[i], 0.5)
	}
	return values
}
