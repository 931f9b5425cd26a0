// Package clustered measures the evidence in observations that come in groups,
// such as the moves of a game or the games of a pair. Observations of one cluster
// are alike, so only the clusters count as independent. It needs one pass and no
// memory; for anything but a mean, see [alquerque/internal/regression.Sandwich].
package clustered

import "math"

// Z95 is how many standard errors a normal 95% interval reaches to each side.
const Z95 = 1.959963984540054

// Sums accumulates clusters. The zero value is empty.
type Sums struct {
	// Total is the sum of all observations, and Count is their number.
	Total, Count float64
	// Sums over the clusters of products of their own total and count.
	totalSquared, product, countSquared float64
}

// Add counts a cluster of so many observations, which add up to total.
func (s *Sums) Add(total, count float64) {
	s.totalSquared += total * total
	s.product += total * count
	s.countSquared += count * count
	s.Total += total
	s.Count += count
}

// Grow adds the observation x to a cluster that so far has count observations,
// which add up to total. With a count of zero it starts a cluster.
func (s *Sums) Grow(total, count, x float64) {
	s.totalSquared += x * (2*total + x)
	s.product += total + x*(count+1)
	s.countSquared += 2*count + 1
	s.Total += x
	s.Count++
}

// Mean returns the mean of the observations. There must be some.
func (s Sums) Mean() float64 { return s.Total / s.Count }

// clusters returns how many clusters of equal size would carry as much evidence.
func (s Sums) clusters() float64 { return s.Count * s.Count / s.countSquared }

// residual sums the squared distances of the clusters' totals from what the mean predicts.
func (s Sums) residual() float64 {
	mean := s.Mean()
	return max(0, s.totalSquared-2*mean*s.product+mean*mean*s.countSquared)
}

// StandardError returns that of the mean, with its degrees of freedom. It needs two clusters.
func (s Sums) StandardError() (standardError, freedom float64) {
	clusters := max(2, s.clusters())
	return math.Sqrt(s.residual()*clusters/(clusters-1)) / s.Count, clusters - 1
}

// Prior says what to assume about clusters that are too few, or too much the
// same, to show how they vary.
type Prior int

const (
	// Alike assumes that the observations of a cluster go together, like the
	// results of two games from one opening.
	Alike Prior = iota
	// Independent assumes that they do not. It suits rare events in long clusters,
	// like mistakes in games, where Alike would give a wider interval for no
	// events than for a few.
	Independent
)

// Effective returns the hits and trials of an independent sample that is as
// precise as these observations from 0 to 1 (Kish's effective sample size).
// Wilson's interval of those is the clustered interval.
func (s Sums) Effective(prior Prior) (hits, trials float64) {
	if s.Count == 0 {
		return 0, 0
	}
	mean, clusters := s.Mean(), s.clusters()
	// spread is the variance between clusters, as a share of the most that this mean allows.
	spread, varies := 0.0, mean > 0 && mean < 1
	if varies {
		spread = s.residual() / (mean * (1 - mean) * s.countSquared)
	}
	switch {
	case prior == Independent:
		spread = max(spread, clusters/s.Count)
	case varies: // Two imagined clusters of the largest spread keep a small sample from looking certain.
		spread = min(max(1, spread), (spread*clusters+2)/(clusters+1))
	default:
		spread = 1
	}
	return mean * clusters / spread, clusters / spread
}
