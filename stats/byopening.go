package stats

import (
	"slices"

	"alquerque/internal/clustered"
)

// OpeningKey is equal for games that are not independent of each other, because
// they began in the same position.
type OpeningKey uint64

// PairsByOpening is [Counts] for a book that may be played more than once. Every
// pair counts in the score, but only the openings are independent samples, so the
// intervals and the LLR allow for how alike the pairs of one opening are. While no
// opening has come twice, the figures are those of [Pairs]. The zero value is empty.
type PairsByOpening struct {
	pairs    Pairs
	openings map[OpeningKey]openingTally
	sums     clustered.Sums
	// uniform counts the openings whose pairs all had one result, by that result.
	uniform Pairs
}

type openingTally struct {
	score, pairs float64
	// cell is the result that all its pairs had, or mixed.
	cell int
}

const mixed = -1

// Add counts a pair from which the player took 0 to 2 points.
func (p *PairsByOpening) Add(opening OpeningKey, points float64) {
	if p.openings == nil {
		p.openings = map[OpeningKey]openingTally{}
	}
	tally, seen := p.openings[opening]
	switch cell := int(2 * points); {
	case !seen:
		tally.cell = cell
		p.uniform[cell]++
	case tally.cell != cell && tally.cell != mixed:
		p.uniform[tally.cell]--
		tally.cell = mixed
	}
	p.pairs.Add(points)
	p.sums.Grow(tally.score, tally.pairs, points/2)
	p.openings[opening] = openingTally{tally.score + points/2, tally.pairs + 1, tally.cell}
}

// Total returns the number of pairs.
func (p *PairsByOpening) Total() int64 { return p.pairs.Total() }

// Openings returns the number of independent samples.
func (p *PairsByOpening) Openings() int64 { return int64(len(p.openings)) }

// Estimate returns the player's strength on openings like these.
func (p *PairsByOpening) Estimate() Estimate { return estimate(p) }

func (p *PairsByOpening) cells() []int64 { return p.pairs[:] }

// Exhausted reports whether more rounds of the same openings would add next to no
// evidence. With m pairs an opening and a correlation r between them, the design
// effect is 1 + (m-1)r, so at 10 the pairs hold nine tenths of all there is to learn.
func (p *PairsByOpening) Exhausted() bool {
	const mostDesignEffect, patientPairs = 10, 100
	if p.Openings() < verdictSamples {
		return p.Total() >= patientPairs
	}
	effect, _ := p.designEffect()
	return effect >= mostDesignEffect
}

// A small book may by chance lack the rare openings that one bot always mishandles,
// and would then look certain after enough rounds. So the variance is that of the
// book with one more opening, which is off by this many points in every pair.
const unseenPoints = 0.5

// designEffect returns the variance of the score over what it would be with a new
// opening for each pair, and the degrees of freedom of that estimate.
func (p *PairsByOpening) designEffect() (effect, freedom float64) {
	const unseen = unseenPoints * unseenPoints / 4 // as a squared score
	q, total := observe(p)
	_, deviation := q.meanAndDeviation()
	standardError, freedom := p.sums.StandardError()
	rounds := float64(p.Total()) / float64(p.Openings())
	between := total*total*standardError*standardError + unseen*rounds*rounds
	return max(1, between/(total*deviation*deviation+unseen*rounds)), freedom
}

// evidence says how much a tally is worth.
type evidence struct {
	// samples are independent, and unusual ones differ from the commonest result.
	samples, unusual int64
	unit             string
	// discount is the number of the tally's entries that are worth one independent entry.
	discount float64
	// lopsided says that one sample holds over a third of the entries.
	lopsided bool
	// fewest, unless zero, is the number of samples needed in place of enoughSamples.
	fewest int64
}

func evidenceOf(counts Counts) evidence {
	if p, ok := counts.(*PairsByOpening); ok && p.Openings() < p.Total() {
		effect, freedom := p.designEffect()
		widening := studentWidening(freedom)
		return evidence{samples: p.Openings(), unusual: p.Openings() - slices.Max(p.uniform[:]), unit: "opening", discount: effect * widening * widening}
	}
	e := evidence{samples: counts.Total(), unusual: counts.Total() - slices.Max(counts.cells()), unit: "pair", discount: 1}
	if len(counts.cells()) == len(Games{}) {
		e.unit = "game"
	}
	return e
}

// studentWidening is how much wider an interval must be because its own width is
// estimated from few samples: Student's quantile over the normal one. A test asks
// after every pair, so this is the Cornish-Fisher series, not an inverted CDF.
func studentWidening(freedom float64) float64 {
	const zz = clustered.Z95 * clustered.Z95
	const (
		first  = (zz + 1) / 4
		second = (5*zz*zz + 16*zz + 3) / 96
		third  = (3*zz*zz*zz + 19*zz*zz + 17*zz - 15) / 384
	)
	x := 1 / max(1, freedom)
	return 1 + x*(first+x*(second+x*third))
}
