package strategy

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"alquerque/game"
	"alquerque/reports/internal/tally"
)

// A site is a point or its mirror image, seen from a piece's own side. Sites are
// numbered 3*rank + distance from the side of the board.
const sites = 15

// weights holds a number for each site.
type weights [sites]float64

func siteOf(at game.Point) int { return 3*at.Rank() + min(at.File(), game.Size-1-at.File()) }

// observation is a position, with each side's pieces seen from its own side.
type observation struct {
	mover, other game.Points
	pair         int32
	players      uint8 // who moves against whom
	halfPoints   uint8 // the mover's result
}

// level identifies the observations that may be compared with each other.
func (o observation) level() [3]uint8 {
	return [3]uint8{uint8(o.mover.Count()), uint8(o.other.Count()), o.players}
}

// terms returns the mover's pieces less the other's on each site, and the score.
func (o observation) terms() (t terms) {
	for at := range o.mover.All() {
		t.x[siteOf(at)]++
	}
	for at := range o.other.All() {
		t.x[siteOf(at)]--
	}
	t.y, t.n = float64(o.halfPoints)/2, 1
	return t
}

type terms struct {
	x    weights
	y, n float64
}

// model is a least-squares fit of the score to the pieces on each site, with a
// level of its own for each material and pairing of players. The number of pieces
// is fixed within a level, so only differences between sites have a meaning.
type model struct {
	worth      mat.VecDense
	covariance mat.Dense // cluster-robust, with pairs as the clusters
	// occupied counts the pieces seen on each site, and informing the pairs in
	// which the two sides differed there.
	occupied         weights
	informing        [sites]int
	positions, pairs int
}

// fitModel fits the observations that keep accepts. Those of a pair are in a row.
func fitModel(all []observation, keep func(observation) bool) *model {
	m, sums := &model{}, map[[3]uint8]*terms{}
	for _, o := range all {
		if keep(o) {
			m.count(o, sums)
		}
	}
	centred := func(visit func(pair int32, raw, t *terms)) {
		var raw, t terms
		for _, o := range all {
			if sum := sums[o.level()]; keep(o) && sum.n > 1 {
				raw = o.terms()
				for i := range t.x {
					t.x[i] = raw.x[i] - sum.x[i]/sum.n
				}
				t.y = raw.y - sum.y/sum.n
				visit(o.pair, &raw, &t)
			}
		}
	}
	var xx [sites * sites]float64
	var xy weights
	centred(func(_ int32, _, t *terms) {
		addOuter(&xx, &t.x)
		for i, x := range t.x {
			xy[i] += x * t.y
		}
		m.positions++
	})
	// A slight ridge settles what the data leave open, and moves no difference.
	for i := range sites {
		xx[i*sites+i] += 1e-6 * float64(m.positions+1)
	}
	var inverse mat.Dense
	if inverse.Inverse(mat.NewDense(sites, sites, xx[:])) != nil {
		return &model{}
	}
	m.worth.MulVec(&inverse, mat.NewVecDense(sites, xy[:]))
	spread := pairSpread{model: m}
	centred(spread.add)
	spread.closePair()
	m.covariance.Product(&inverse, mat.NewDense(sites, sites, spread.outerSum[:]), &inverse)
	return m
}

func (m *model) count(o observation, sums map[[3]uint8]*terms) {
	sum, t := sums[o.level()], o.terms()
	if sum == nil {
		sum = &terms{}
		sums[o.level()] = sum
	}
	for i, x := range t.x {
		sum.x[i] += x
	}
	sum.y, sum.n = sum.y+t.y, sum.n+1
	for _, pieces := range [...]game.Points{o.mover, o.other} {
		for at := range pieces.All() {
			m.occupied[siteOf(at)]++
		}
	}
}

func addOuter(sum *[sites * sites]float64, v *weights) {
	for i, a := range v {
		row := sum[i*sites : (i+1)*sites]
		for j, b := range v {
			row[j] += a * b
		}
	}
}

// pairSpread sums the outer products of each pair's gradient.
type pairSpread struct {
	model    *model
	outerSum [sites * sites]float64
	pair     int32
	open     bool
	gradient weights
	differed [sites]bool
}

func (s *pairSpread) add(pair int32, raw, t *terms) {
	if pair != s.pair {
		s.closePair()
	}
	residual := t.y
	for i, worth := range s.model.worth.RawVector().Data {
		residual -= worth * t.x[i]
	}
	for i, x := range t.x {
		s.gradient[i] += x * residual
		s.differed[i] = s.differed[i] || raw.x[i] != 0
	}
	s.pair, s.open = pair, true
}

func (s *pairSpread) closePair() {
	if !s.open {
		return
	}
	addOuter(&s.outerSum, &s.gradient)
	s.model.pairs++
	for i, differed := range s.differed {
		if differed {
			s.model.informing[i]++
		}
	}
	s.gradient, s.differed, s.open = weights{}, [sites]bool{}, false
}

// difference estimates the gain in score from having a piece on these points
// instead of on those. Within each set, sites count as often as they were
// occupied. It has no observations if the evidence is too thin.
func (m *model) difference(these, those game.Points) tally.Estimate {
	contrast, pairs := mat.NewVecDense(sites, nil), m.pairs
	for i, points := range [...]game.Points{these, those} {
		var own weights
		total, informing := 0.0, 0
		for at := range points.All() {
			if site := siteOf(at); own[site] == 0 {
				own[site], total, informing = m.occupied[site], total+m.occupied[site], max(informing, m.informing[site])
			}
		}
		pairs = min(pairs, informing)
		if pairs < tally.FewestPairs || m.pairs < tally.FewestPairs+sites {
			return tally.Estimate{}
		}
		contrast.AddScaledVec(contrast, float64(1-2*i)/total, mat.NewVecDense(sites, own[:]))
	}
	// The cluster-robust variance is too small when pairs are few for the number of sites.
	variance := mat.Inner(contrast, &m.covariance, contrast) * float64(m.pairs) / float64(m.pairs-sites)
	if variance < 1e-12 {
		return tally.Estimate{} // every comparable game had the same result
	}
	value, margin := mat.Dot(contrast, &m.worth), tally.Student(float64(pairs-sites))*math.Sqrt(variance)
	return tally.Estimate{Value: value, Low: value - margin, High: value + margin, N: m.positions, Pairs: m.pairs}
}
