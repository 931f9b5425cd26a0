// Package tally streams games and averages over them. Games from one opening, and
// all positions of a game, are not independent, so every interval here takes the
// opening as its unit of evidence. All intervals are 95% intervals.
package tally

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/chart"
	"alquerque/internal/clustered"
	"alquerque/internal/format"
	"alquerque/stats"
)

// Unit identifies the pair that an observation comes from.
type Unit struct {
	Serial int32
	// Repeat is the number of earlier pairs that were the same in every move.
	Repeat int32
	// Opening is its number in [Reused], or zero if no other pair shares its opening.
	Opening int32
}

// SharesOpening reports whether two units are one sample.
func (u Unit) SharesOpening(other Unit) bool {
	return u == other || u.Opening != 0 && u.Opening == other.Opening
}

// Mean averages observations. Those of one pair must be added in a row. Pairs from
// one opening all count in the average, but as one sample in its interval.
type Mean struct {
	unit     Unit
	current  subtotal // of unit's opening
	reused   map[int32]subtotal
	sums     clustered.Sums
	openings int
}

type subtotal struct{ total, count float64 }

// Add counts an observation.
func (m *Mean) Add(u Unit, value float64) {
	if u != m.unit {
		m.turnTo(u)
	}
	if m.current.count == 0 {
		m.openings++
	}
	m.sums.Grow(m.current.total, m.current.count, value)
	m.current = subtotal{m.current.total + value, m.current.count + 1}
}

func (m *Mean) turnTo(u Unit) {
	if m.unit.Opening != 0 {
		if m.reused == nil {
			m.reused = map[int32]subtotal{}
		}
		m.reused[m.unit.Opening] = m.current
	}
	m.unit, m.current = u, m.reused[u.Opening]
}

// Count adds one if hit is true, and zero if not.
func (m *Mean) Count(u Unit, hit bool) {
	value := 0.0
	if hit {
		value = 1
	}
	m.Add(u, value)
}

// Len returns the number of observations.
func (m *Mean) Len() int { return int(m.sums.Count) }

// Share returns the mean of observations from 0 to 1, with Wilson's interval.
func (m Mean) Share() Estimate {
	if m.Len() == 0 {
		return Estimate{High: 1}
	}
	share := stats.Wilson(m.sums.Effective(clustered.Alike))
	return Estimate{m.sums.Mean(), share.Low, share.High, m.Len(), m.openings}
}

// Average returns the mean with Student's interval. With fewer than two openings
// there is no interval, and Low equals High.
func (m Mean) Average() Estimate {
	if m.Len() == 0 {
		return Estimate{}
	}
	mean, margin := m.sums.Mean(), 0.0
	if m.openings > 1 {
		standardError, freedom := m.sums.StandardError()
		margin = Student(freedom) * standardError
	}
	return Estimate{mean, mean - margin, mean + margin, m.Len(), m.openings}
}

// Student returns how many standard errors a 95% interval reaches to each side.
func Student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: min(freedom, 1e4)}.Quantile(0.975)
}

// Estimate is a figure with its interval and its sample size.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"lo95"`
	High  float64 `json:"hi95"`
	// N is the number of observations, and Pairs of the openings that they come from.
	N     int `json:"n"`
	Pairs int `json:"pairs"`
}

// Hits returns the sum of the observations, rounded.
func (e Estimate) Hits() int { return int(math.Round(e.Value * float64(e.N))) }

// Opposite returns one minus a share.
func (e Estimate) Opposite() Estimate {
	if e.N > 0 {
		e.Value, e.Low, e.High = 1-e.Value, 1-e.High, 1-e.Low
	}
	return e
}

// At returns e as a point of a chart. Without observations the chart leaves it out.
func (e Estimate) At(x float64) chart.Point {
	if e.N == 0 {
		return chart.Point{X: x, Y: math.NaN()}
	}
	return chart.Point{X: x, Y: e.Value, Low: e.Low, High: e.High}
}

// Nothing stands in a table where there are no data.
const Nothing = "–"

// Percent writes a share.
func (e Estimate) Percent() string {
	if e.N == 0 {
		return Nothing
	}
	return format.Percent(e.Value)
}

// Range writes a share's interval, rounded outward: "41.2–47.9%".
func (e Estimate) Range() string {
	if e.N == 0 {
		return ""
	}
	const slack = 1e-9
	return fmt.Sprintf("%.1f–%.1f%%", math.Floor(1000*e.Low+slack)/10, math.Ceil(1000*e.High-slack)/10)
}

// Cell writes a share above its interval, for a table.
func (e Estimate) Cell() string { return e.Percent() + "\n" + e.Range() }

// NumberCell writes an average above its interval, for a table.
func (e Estimate) NumberCell() string {
	switch {
	case e.N == 0:
		return Nothing
	case e.Pairs < 2:
		return fmt.Sprintf("%.1f", e.Value)
	}
	return fmt.Sprintf("%.1f\n%.1f–%.1f", e.Value, max(0, e.Low), e.High)
}

// Outcomes counts wins, draws and losses.
type Outcomes struct{ win, draw, loss, score Mean }

// Add counts a result worth 0, ½ or 1.
func (o *Outcomes) Add(u Unit, points float64) {
	o.win.Count(u, points == 1)
	o.draw.Count(u, points == 0.5)
	o.loss.Count(u, points == 0)
	o.score.Add(u, points)
}

// Record is the shares of a side's results. Score counts a draw as half a win.
type Record struct {
	Win   Estimate `json:"win"`
	Draw  Estimate `json:"draw"`
	Loss  Estimate `json:"loss"`
	Score Estimate `json:"score"`
}

// Record returns the shares.
func (o *Outcomes) Record() Record {
	return Record{o.win.Share(), o.draw.Share(), o.loss.Share(), o.score.Share()}
}

// Opposite returns the other side's record.
func (r Record) Opposite() Record { return Record{r.Loss, r.Draw, r.Win, r.Score.Opposite()} }

// FewestPairs is the least evidence on which a claim is made.
const FewestPairs = 30

// ClearSign returns +1 or -1 if e is clearly above or below a value, and else 0.
// A report tries many claims, so clearly means by one and a half times the 95%
// margin, which chance alone gives about three times in a thousand.
func (e Estimate) ClearSign(null float64) int {
	const strictness = 1.5
	switch {
	case e.Pairs < FewestPairs:
		return 0
	case e.Value-null > strictness*(e.Value-e.Low):
		return 1
	case null-e.Value > strictness*(e.High-e.Value):
		return -1
	}
	return 0
}
