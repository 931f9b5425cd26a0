package scaling

import (
	"fmt"
	"math"
	"slices"

	"alquerque/stats"
)

// Gap is a difference in Elo.
type Gap struct {
	Elo   float64 `json:"elo"`
	Error float64 `json:"elo_err95"`
	// Unsure says that the games are too few or too one-sided for Error to be trusted.
	Unsure bool `json:"unsure,omitempty"`
}

// Sign is +1 or -1 if the gap is clear, and else 0. A curve offers many gaps, so
// clear means one and a half times the 95% margin, as in a report's findings.
func (g Gap) Sign() int {
	if g.Unsure || math.Abs(g.Elo) <= 1.5*g.Error {
		return 0
	}
	return int(math.Copysign(1, g.Elo))
}

// Comparison sets two bots against each other at the costs that both have played at.
type Comparison struct {
	Bot   string `json:"bot"`
	Other string `json:"other"`
	// Leads has the cheapest first, and is empty if the curves do not overlap.
	Leads []Lead `json:"leads"`
}

// Lead is how far Bot is ahead of Other at one cost.
type Lead struct {
	Milliseconds float64 `json:"ms_per_move"`
	Gap
	// TimeRatio is how many times that cost the weaker needs to draw level. It is zero
	// if neither is clearly weaker, or if the weaker's curve never gets that high.
	TimeRatio float64 `json:"time_ratio,omitempty"`
}

// Returns says what more time buys a bot.
type Returns struct {
	Bot string `json:"bot"`
	// Cheap and Dear are what a doubling of time adds in the lower and the upper half of its curve.
	Cheap Doubling `json:"doubling_when_cheap"`
	Dear  Doubling `json:"doubling_when_dear"`
	// Enough is the first point that no dearer one beats surely, or by more than a little.
	Enough Point `json:"enough"`
	// Rest is what the last point gains over Enough, or over the last but one if it is Enough.
	Rest Gap `json:"rest"`
}

// Doubling is the mean gain from twice the time, between two costs.
type Doubling struct {
	From float64 `json:"from_ms"`
	To   float64 `json:"to_ms"`
	Gap
}

// margins holds the ratings as seen from each player. They give the error of any
// difference, which is far less than those of its two ends suggest when these are neighbours.
type margins map[string]stats.Ratings

// term is a point's part in a gap. The weights of a gap add up to zero.
type term struct {
	Point
	weight float64
}

func (m margins) gap(terms ...term) (g Gap) {
	variance := 0.0
	for i, a := range terms {
		g.Elo += a.weight * a.Elo
		for _, b := range terms[:i] {
			between := ratingOf(m[a.Player], b.Player)
			variance -= a.weight * b.weight * between.EloError * between.EloError
			g.Unsure = g.Unsure || between.Caveat != "" || a.Caveat != "" || b.Caveat != ""
		}
	}
	g.Error = math.Sqrt(max(0, variance))
	return g
}

func (m margins) gain(from, to Point) Gap { return m.gap(term{to, 1}, term{from, -1}) }

func (r *Result) readCurves(table *stats.Crosstable) (err error) {
	m := margins{}
	for _, p := range r.Points {
		if m[p.Player], err = table.Rate(p.Player); err != nil {
			return err
		}
	}
	curves := r.Curves()
	r.Comparisons = []Comparison{}
	for i, c := range curves {
		r.Returns = append(r.Returns, m.returns(c))
		if i == 0 {
			continue
		}
		compared := m.compare(curves[0], c)
		r.Comparisons = append(r.Comparisons, compared)
		if leads := compared.Leads; len(leads) == 0 || leads[len(leads)-1].Milliseconds < leastSpan*leads[0].Milliseconds {
			r.Warnings = append(r.Warnings, fmt.Sprintf("The costs of %s and %s overlap by less than a factor of %d, which leaves little to compare.",
				compared.Bot, compared.Other, leastSpan))
		}
	}
	return nil
}

// rising leaves out the points that cost little more than an earlier one, as where
// an engine's overhead hides its search. No slope can be read between those.
func rising(curve []Point) (kept []Point) {
	const leastRise = 1.2
	for _, p := range curve {
		if len(kept) == 0 || p.Milliseconds >= leastRise*kept[len(kept)-1].Milliseconds {
			kept = append(kept, p)
		}
	}
	return kept
}

// at reads a rising curve at a cost within it, as a straight line between two points.
// The slack is the error in Elo that comes from those of the costs.
func at(curve []Point, ms, sign float64) (terms []term, slack float64) {
	above := max(1, slices.IndexFunc(curve, func(p Point) bool { return p.Milliseconds >= ms }))
	a, b := curve[above-1], curve[above]
	width := math.Log(b.Milliseconds / a.Milliseconds)
	share := math.Log(ms/a.Milliseconds) / width
	slack = (b.Elo - a.Elo) / width * math.Hypot((1-share)*a.Error/a.Milliseconds, share*b.Error/b.Milliseconds)
	return []term{{a, sign * (1 - share)}, {b, sign * share}}, slack
}

// costOf returns the cost at which a curve first reaches a rating from below, or zero.
func costOf(curve []Point, elo float64) float64 {
	above := slices.IndexFunc(curve, func(p Point) bool { return p.Elo >= elo })
	if above < 1 {
		return 0
	}
	a, b := curve[above-1], curve[above]
	return a.Milliseconds * math.Pow(b.Milliseconds/a.Milliseconds, (elo-a.Elo)/(b.Elo-a.Elo))
}

func (m margins) compare(own, other []Point) Comparison {
	c := Comparison{Bot: own[0].Bot, Other: other[0].Bot, Leads: []Lead{}}
	own, other = rising(own), rising(other)
	low, high := max(own[0].Milliseconds, other[0].Milliseconds), min(own[len(own)-1].Milliseconds, other[len(other)-1].Milliseconds)
	if low >= high {
		return c
	}
	steps := max(1, math.Round(math.Log(high/low)/math.Log(stride)))
	for i := 0.0; i <= steps; i++ {
		ms := min(high, low*math.Pow(high/low, i/steps))
		ours, ourSlack := at(own, ms, 1)
		theirs, theirSlack := at(other, ms, -1)
		lead := Lead{Milliseconds: ms, Gap: m.gap(slices.Concat(ours, theirs)...)}
		lead.Error = math.Hypot(lead.Error, math.Hypot(ourSlack, theirSlack))
		switch ourElo := m.gap(ours...).Elo; lead.Sign() {
		case 1:
			lead.TimeRatio = costOf(other, ourElo) / ms
		case -1:
			lead.TimeRatio = costOf(own, ourElo-lead.Elo) / ms
		}
		c.Leads = append(c.Leads, lead)
	}
	return c
}

func (m margins) doubling(from, to Point) Doubling {
	d := Doubling{from.Milliseconds, to.Milliseconds, m.gain(from, to)}
	doublings := math.Log2(d.To / d.From)
	if doublings <= 0 {
		d.Gap = Gap{Unsure: true}
		return d
	}
	slack := math.Hypot(from.Error/d.From, to.Error/d.To) / math.Log(d.To/d.From)
	d.Elo, d.Error = d.Elo/doublings, math.Hypot(d.Error, d.Elo*slack)/doublings
	return d
}

// slightElo is a gain that is not worth a larger budget, unless it is sure.
const slightElo = 15

func (m margins) returns(curve []Point) Returns {
	r, last, timed := Returns{Bot: curve[0].Bot}, len(curve)-1, rising(curve)
	middle := len(timed) / 2
	r.Cheap = m.doubling(timed[0], timed[middle])
	r.Dear = m.doubling(timed[max(0, min(middle, len(timed)-2))], timed[len(timed)-1])
	enough := 0
	for slices.ContainsFunc(curve[enough+1:], func(p Point) bool { g := m.gain(curve[enough], p); return g.Unsure || g.Elo > min(g.Error, slightElo) }) {
		enough++
	}
	r.Enough, r.Rest = curve[enough], m.gain(curve[min(enough, last-1)], curve[last])
	return r
}
