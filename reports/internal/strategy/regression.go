package strategy

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"alquerque/game"
	"alquerque/internal/regression"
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
	pair         tally.Unit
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

// centred returns t less the mean of its level, which has this sum.
func (t terms) centred(sum *terms) terms {
	for i := range t.x {
		t.x[i] -= sum.x[i] / sum.n
	}
	t.y -= sum.y / sum.n
	return t
}

// model is a least-squares fit of the score to the pieces on each site, with a
// level of its own for each material and pairing of players. The number of pieces
// is fixed within a level, so only differences between sites have a meaning.
type model struct {
	worth      mat.VecDense
	covariance *mat.Dense // cluster-robust, with openings as the clusters
	// occupied counts the pieces seen on each site, and informing the openings in
	// which the two sides differed there.
	occupied         weights
	informing        [sites]int
	positions, pairs int
}

// fitModel fits the observations that keep accepts. Those of a pair are in a row.
func fitModel(all []observation, keep func(observation) bool) *model {
	m, sums := &model{}, map[[3]uint8]*terms{}
	kept := slices.DeleteFunc(slices.Clone(all), func(o observation) bool { return !keep(o) })
	for _, o := range kept {
		m.count(o, sums)
	}
	// An observation that is alone in its level has none to be compared with.
	kept = slices.DeleteFunc(kept, func(o observation) bool { return sums[o.level()].n == 1 })
	m.positions = len(kept)
	xx, scatter := mat.NewSymDense(sites, nil), mat.NewSymDense(sites, nil)
	var xy weights
	for _, o := range kept {
		t := o.terms().centred(sums[o.level()])
		regression.AddSquare(xx, 1, t.x[:])
		for i, x := range t.x {
			xy[i] += x * t.y
		}
	}
	// A slight ridge settles what the data leave open, and moves no difference.
	for i := range sites {
		xx.SetSym(i, i, xx.At(i, i)+1e-6*float64(m.positions+1))
	}
	var curvature mat.Cholesky
	if !curvature.Factorize(xx) || curvature.SolveVecTo(&m.worth, mat.NewVecDense(sites, xy[:])) != nil {
		return &model{}
	}
	slices.SortStableFunc(kept, func(a, b observation) int { return cmp.Compare(a.pair.Opening, b.pair.Opening) })
	for len(kept) > 0 {
		n := 1
		for n < len(kept) && kept[n].pair.SharesOpening(kept[0].pair) {
			n++
		}
		gradient := m.addOpening(kept[:n], sums)
		regression.AddSquare(scatter, 1, gradient[:])
		kept = kept[n:]
	}
	m.covariance = regression.Sandwich(&curvature, scatter)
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

// addOpening counts the observations from one opening, and returns their gradient at the fit.
func (m *model) addOpening(opening []observation, sums map[[3]uint8]*terms) (gradient weights) {
	var differed [sites]bool
	for _, o := range opening {
		raw := o.terms()
		t := raw.centred(sums[o.level()])
		residual := t.y
		for i, worth := range m.worth.RawVector().Data {
			residual -= worth * t.x[i]
		}
		for i, x := range t.x {
			gradient[i] += x * residual
			if raw.x[i] != 0 && !differed[i] {
				differed[i] = true
				m.informing[i]++
			}
		}
	}
	m.pairs++
	return gradient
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
	variance := regression.Variance(m.covariance, contrast.RawVector().Data) * float64(m.pairs) / float64(m.pairs-sites)
	if variance < 1e-12 {
		return tally.Estimate{} // every comparable game had the same result
	}
	value, margin := mat.Dot(contrast, &m.worth), tally.Student(float64(pairs-sites))*math.Sqrt(variance)
	return tally.Estimate{Value: value, Low: value - margin, High: value + margin, N: m.positions, Pairs: m.pairs}
}
