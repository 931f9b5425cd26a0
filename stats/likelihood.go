package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// logLikelihood returns the mean log probability that p gives to samples from q.
func (q distribution) logLikelihood(p distribution) (sum float64) {
	for i, share := range q {
		sum += share * math.Log(p[i])
	}
	return sum
}

// tilt returns the likeliest distribution, given the frequencies q, under which
// d has mean zero: p = q/(1 + x d), with x a Lagrange multiplier. There is none
// if d does not change sign.
func (q distribution) tilt(d []float64) (p distribution, ok bool) {
	least, most := slices.Min(d), slices.Max(d)
	if least >= 0 || most <= 0 {
		return nil, false
	}
	// Newton's method, kept inside a shrinking bracket. A test solves this up to twenty
	// times after every pair: it takes 0.16 µs here, and 34 µs with gonum's optimizer.
	low, high, x := -1/most, -1/least, 0.0
	for range 200 {
		var mean, slope float64
		for i, share := range q {
			term := d[i] / (1 + x*d[i])
			mean, slope = mean+share*term, slope+share*term*term
		}
		if mean*mean < 1e-28*slope {
			break
		}
		if mean > 0 {
			low = x
		} else {
			high = x
		}
		next := x + mean/slope
		if next <= low || next >= high {
			next = (low + high) / 2
		}
		if next == x || 1+next*least <= 0 || 1+next*most <= 0 {
			break
		}
		x = next
	}
	p = make(distribution, len(q))
	for i, share := range q {
		p[i] = share / (1 + x*d[i])
	}
	return p, true
}

// fitLogistic returns the likeliest distribution whose score is worth elo.
func (q distribution) fitLogistic(elo float64) distribution {
	d, score := make([]float64, len(q)), ExpectedScore(elo)
	for i := range d {
		d[i] = q.worth(i) - score
	}
	p, _ := q.tilt(d) // a score strictly between 0 and 1 always has a solution
	return p
}

// leadConstraint returns the condition "the mean leads one half by lead
// deviations", made linear around a distribution with this mean and deviation.
func (q distribution) leadConstraint(lead, mean, deviation float64) []float64 {
	d := make([]float64, len(q))
	for i := range d {
		z := (q.worth(i) - mean) / deviation
		d[i] = q.worth(i) - 0.5 - lead*deviation*(1+z*z)/2
	}
	return d
}

// fitNormalized returns the likeliest distribution of a normalized Elo. It uses
// fishtest's fixed-point iteration, so that the figures agree, and a search
// where that breaks down, as it does for wide bounds and many draws.
func (q distribution) fitNormalized(elo float64) distribution {
	lead := elo * math.Sqrt(q.gamesPerSample()) / normalizedScale
	p := slices.Repeat(distribution{1 / float64(len(q))}, len(q))
	for range 10 {
		mean, deviation := p.meanAndDeviation()
		next, ok := q.tilt(q.leadConstraint(lead, mean, deviation))
		if !ok {
			return q.searchLead(lead)
		}
		moved := floats.Distance(p, next, math.Inf(1))
		p = next
		if moved < 1e-9 {
			break
		}
	}
	if math.Abs(p.lead()-lead) > 1e-9+1e-3*math.Abs(lead) {
		return q.searchLead(lead)
	}
	return p
}

// searchLead solves fitNormalized's problem by a search over the deviation. For
// a positive lead, the distributions that reach it are the union, over all
// deviations, of the half-spaces that leadConstraint bounds. So from outside
// the answer is the likeliest of the tilts, and from inside the least likely.
func (q distribution) searchLead(lead float64) distribution {
	inside := (q.lead()-lead)*lead > 0
	best, bestMerit, bestAt := q, math.Inf(-1), 0.0
	low, high := math.Log(1e-5), math.Log(min(0.5, 0.5/math.Abs(lead)))
	for _, steps := range []int{256, 16, 16, 16, 16} {
		width := (high - low) / float64(steps)
		for step := range steps + 1 {
			at := low + width*float64(step)
			deviation := math.Exp(at)
			d := q.leadConstraint(lead, 0.5+lead*deviation, deviation)
			p, ok := q.tilt(d)
			if !ok || inside && floats.Dot(q, d)*lead <= 0 {
				continue
			}
			merit := q.logLikelihood(p)
			if inside {
				merit = -merit
			}
			if merit > bestMerit {
				best, bestMerit, bestAt = p, merit, at
			}
		}
		low, high = bestAt-width, bestAt+width
	}
	return best
}
