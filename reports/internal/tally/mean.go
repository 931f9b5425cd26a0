// Package tally streams games and averages over them. The two games of a pair,
// and all positions of a game, are not independent, so every interval here takes
// the pair as its unit of evidence. All intervals are 95% intervals.
package tally

import (
	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/clustered"
	"alquerque/stats"
)

// Unit identifies the pair that an observation comes from.
type Unit struct {
	Serial int32
	// Repeat is the number of earlier pairs that were the same in every move.
	Repeat int32
}

// Mean averages observations. Those of one unit must be added in a row. Identical
// pairs all count in the average, but as one unit in its interval.
type Mean struct {
	unit         Unit
	total, count float64 // of the current unit
	closed       clustered.Sums
	units        int // distinct ones
}

// Add counts an observation.
func (m *Mean) Add(u Unit, value float64) {
	if u != m.unit {
		m.closeUnit()
		m.unit = u
	}
	m.total += value
	m.count++
}

// Count adds one if hit is true, and zero if not.
func (m *Mean) Count(u Unit, hit bool) {
	value := 0.0
	if hit {
		value = 1
	}
	m.Add(u, value)
}

func (m *Mean) closeUnit() {
	if m.count > 0 && m.unit.Repeat == 0 {
		m.units++
	}
	m.closed.AddRepeat(m.total, m.count, int(m.unit.Repeat))
	m.total, m.count = 0, 0
}

// Len returns the number of observations.
func (m *Mean) Len() int { return int(m.closed.Count + m.count) }

// Share returns the mean of observations from 0 to 1, with Wilson's interval.
func (m Mean) Share() Estimate {
	m.closeUnit()
	if m.Len() == 0 {
		return Estimate{High: 1}
	}
	share := stats.Wilson(m.closed.Effective(clustered.Alike))
	return Estimate{m.closed.Mean(), share.Low, share.High, m.Len(), m.units}
}

// Average returns the mean with Student's interval. With fewer than two units
// there is no interval, and Low equals High.
func (m Mean) Average() Estimate {
	m.closeUnit()
	if m.Len() == 0 {
		return Estimate{}
	}
	mean, margin := m.closed.Mean(), 0.0
	if m.units > 1 {
		standardError, freedom := m.closed.StandardError()
		margin = Student(freedom) * standardError
	}
	return Estimate{mean, mean - margin, mean + margin, m.Len(), m.units}
}

// Student returns how many standard errors a 95% interval reaches to each side.
func Student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: min(freedom, 1e4)}.Quantile(0.975)
}
