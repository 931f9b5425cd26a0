package spsa

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/rng"
)

// walk is the arithmetic of SPSA (Spall, 1992). After k pairs:
//
//	lead   = (wins - losses of the plus side) / spread
//	value += ± step × lead / √(k + 200)
//
// The spread is that of a pair's wins less losses so far. Without it, bots that
// draw nine games in ten would hardly move. Nothing depends on the run's length, so
// any run can go on. Its result is the mean of the later half of the path.
type walk struct {
	// parameters hold the present steps and ranges.
	parameters []Parameter
	// adapts says whose steps may grow.
	adapts []bool
	values []float64
	seed   uint64
	// rate, unless zero, replaces the falling gain.
	rate float64
	// done counts the pairs played, and counted those that were not left out.
	done, counted int64
	// squares sums the square of each pair's lead.
	squares float64
	path    []Waypoint
	// grown holds the place in path at which each step last grew.
	grown []int
}

// Waypoint is where the values stood after some games.
type Waypoint struct {
	Games  int64
	Values []float64
	// pulls sums the leads of the side with the higher value, while the value is free
	// to follow them, and variance is that of such a sum by chance.
	pulls    []float64
	variance float64
}

// assumedVariance is added to that of every sum of leads, so that a few games prove nothing.
const assumedVariance = 50

// pull says by how many standard deviations the games since an earlier waypoint favour a higher value.
func (p Waypoint) pull(since Waypoint, i int) float64 {
	return (p.pulls[i] - since.pulls[i]) / math.Sqrt(p.variance-since.variance+assumedVariance)
}

// clearPull is one that chance seldom reaches.
const clearPull = 3

func newWalk(parameters []Parameter, adapts []bool, rate float64, seed uint64) *walk {
	w := &walk{parameters: slices.Clone(parameters), adapts: adapts, values: starts(parameters), seed: seed, rate: rate, grown: make([]int, len(parameters))}
	w.path = []Waypoint{{Values: starts(parameters), pulls: make([]float64, len(parameters))}}
	return w
}

// trial is one iteration: two sets of values on opposite sides of the current ones.
type trial struct {
	pairs int64
	// sides holds the values of the plus side and of the minus side.
	sides [2][]float64
	// signs is 1 where the plus side has the higher value, and otherwise -1.
	signs []float64
}

func (w *walk) propose(pairs int64) trial {
	t := trial{pairs: pairs}
	// Games take their seeds from two labels, so one label keeps these apart.
	random := rng.Source(rng.Derive(w.seed, uint64(w.done)))
	for i, p := range w.parameters {
		sign, dither := float64(2*random.IntN(2)-1), random.Float64()
		t.signs = append(t.signs, sign)
		t.sides[0] = append(t.sides[0], p.round(w.values[i]+p.Step*sign, dither))
		t.sides[1] = append(t.sides[1], p.round(w.values[i]-p.Step*sign, dither))
	}
	return t
}

// advance moves the values by the plus side's wins less its losses in each pair that counts.
func (w *walk) advance(t trial, leads []float64) {
	const assumedPairs = 8 // with a spread of 1, so that early luck causes no leap
	w.done, w.counted = w.done+t.pairs, w.counted+int64(len(leads))
	w.squares += floats.Dot(leads, leads)
	lead := floats.Sum(leads) / math.Sqrt((w.squares+assumedPairs)/float64(w.counted+assumedPairs))
	gain := cmp.Or(w.rate, 1/math.Sqrt(float64(w.done)+200)) // how many steps a lead of one moves a value
	// A value may pass its bound a little, or its mean could never lie on it.
	move, overshoot := min(max(gain*lead, -1), 1), 0.5
	before := w.path[len(w.path)-1]
	here := Waypoint{Games: 2 * w.done, pulls: slices.Clone(before.pulls), variance: before.variance + lead*lead}
	for i := range w.parameters {
		p := &w.parameters[i]
		w.values[i] = min(max(w.values[i]+t.signs[i]*p.Step*move, p.Min-overshoot*p.Step), p.Max+overshoot*p.Step)
		if w.values[i] == p.clamp(w.values[i]) {
			here.pulls[i] += t.signs[i] * lead
		}
		if w.adapts[i] && math.Abs(here.pull(w.path[w.grown[i]], i)) > clearPull {
			p.Step, w.grown[i] = max(p.Step, min(1.5*p.Step, p.widestStep())), len(w.path)
		}
	}
	here.Values = slices.Clone(w.values)
	w.path = append(w.path, here)
}

// result returns the best values so far, as a bot can take them.
func (w *walk) result() []float64 {
	later := w.path[len(w.path)/2:]
	values := make([]float64, len(w.values))
	for _, waypoint := range later {
		floats.Add(values, waypoint.Values)
	}
	for i, p := range w.parameters {
		values[i] = p.round(values[i]/float64(len(later)), 0.5)
	}
	return values
}

// leastPairs is how long a run must be before it can tell that gains have ended.
func (w *walk) leastPairs() int64 { return int64(1200 * math.Cbrt(float64(len(w.parameters)))) }

// settled reports whether the later half of the games pulled the values no more than chance would.
func (w *walk) settled() bool {
	n, sum := float64(len(w.parameters)), 0.0
	for i := range w.parameters {
		sum += math.Pow(w.path[len(w.path)-1].pull(w.path[len(w.path)/2], i), 2)
	}
	return sum < n+math.Sqrt(2*n) // a standard deviation above the mean of chi-squared
}
