package spsa

import (
	"fmt"
	"math"
	"slices"

	"alquerque/internal/format"
)

// forfeits keeps a run away from the values at which its bot fails.
type forfeits struct {
	// games counts those forfeited, and first describes the earliest.
	games int64
	first string
	// cases are the iterations, since the last limit was set, in which only one side failed.
	cases []forfeitCase
	// limits holds a sentence for each end of a range that was moved.
	limits map[rangeEnd]string
}

type forfeitCase struct{ failed, other []float64 }

type rangeEnd struct {
	parameter int
	direction float64
}

// blame adds a case, and narrows the range of a parameter that was too often the higher,
// or the lower, on the failing side. Sides are drawn at random, so failures that
// have another cause, such as a busy machine, narrow nothing.
func (f *forfeits) blame(parameters []Parameter, c forfeitCase) {
	f.cases = append(f.cases, c)
	for i := range parameters {
		for _, direction := range []float64{1, -1} {
			var failing []float64 // times direction, so that higher is worse
			against := 0
			for _, c := range f.cases {
				if gap := direction * (c.failed[i] - c.other[i]); gap > 0 {
					failing = append(failing, direction*c.failed[i])
				} else if gap < 0 {
					against++
				}
			}
			if n := len(failing); n > 2*against && float64(n-against) >= 4*math.Sqrt(float64(n+against)) {
				// As many cases as speak against the parameter agree with it by chance.
				slices.Sort(failing)
				f.narrow(&parameters[i], rangeEnd{i, direction}, direction*failing[against])
				return
			}
		}
	}
}

func (f *forfeits) narrow(p *Parameter, end rangeEnd, failing float64) {
	margin := p.Step / 4
	if p.Integer {
		margin = math.Ceil(margin)
	}
	limit := p.round(failing-end.direction*margin, 0.5)
	if end.direction*(failing-p.Start) > 0 && end.direction*(limit-p.Start) < 0 {
		limit = p.Start
	}
	p.limit(end.direction, limit)
	if f.limits == nil {
		f.limits = map[rangeEnd]string{}
	}
	f.cases = nil
	f.limits[end] = fmt.Sprintf("The bot fails with %s=%s, so tuning went no further than %s from then on.", p.Name, number(failing), number(limit))
}

func (f *forfeits) warnings() (lines []string) {
	for _, line := range f.limits {
		lines = append(lines, line)
	}
	slices.Sort(lines)
	if f.games > 0 {
		lines = append(lines, fmt.Sprintf("The bot forfeited %s, whose pairs were left out; first in %s", format.Plural(f.games, "tuning game"), f.first))
	}
	return lines
}
