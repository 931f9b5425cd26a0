package stats

import (
	"context"
	"iter"
	"math"

	"alquerque/internal/regression"
)

// ratingNoise gathers the variance of a fitted model's gradient, for the sandwich estimator.
//
// The openings' residuals show it, but not in full: a fit follows the games that it leans on,
// and so hides their luck. An opening that holds much of the evidence is therefore
// scaled up, and each comparison adds imagined noise by its leverage.
type ratingNoise struct {
	*ratingModel
	openings [][]meeting
	records  []Games
	// leverages says, from 0 to 1, how far each comparison alone decides its own gap.
	// It is 1 for a match, and about 2/n for a game between players who have n games each.
	leverages []float64
}

// errors returns the covariance of the parameters.
func (n ratingNoise) errors(ctx context.Context, h *curvature) (*regression.Root, error) {
	const roughDraws, draws = 12, 64
	solve := func(b []float64) error { return h.solve(ctx, b) }
	weight := func(i int) float64 { return n.comparisons[i].games * n.comparisons[i].variance(n.values) }
	inverse, err := regression.NewRoot(len(n.values), roughDraws, n.independent(weight), solve)
	if err != nil {
		return nil, err
	}
	n.leverages = make([]float64, len(n.comparisons))
	for i, c := range n.comparisons {
		row := n.row(c, 1)
		n.leverages[i] = min(1, weight(i)*inverse.VarianceOfSum(row[:]...))
	}
	return regression.NewRoot(len(n.values), draws, n.gradients, solve)
}

func (m *ratingModel) row(c comparison, times float64) [3]regression.Entry {
	return [...]regression.Entry{{Column: int(c.black), Value: times}, {Column: int(c.white), Value: -times}, {Column: m.players, Value: times * c.colour}}
}

// independent yields the gradients of comparisons with these variances, and those of the priors.
func (m *ratingModel) independent(variance func(comparison int) float64) iter.Seq[[]regression.Entry] {
	return func(yield func([]regression.Entry) bool) {
		var row [3]regression.Entry
		for i, c := range m.comparisons {
			if row = m.row(c, math.Sqrt(variance(i))); !yield(row[:]) {
				return
			}
		}
		for i, precision := range m.priors {
			if !yield(append(row[:0], regression.Entry{Column: i, Value: math.Sqrt(precision)})) {
				return
			}
		}
	}
}

// gradients yields that of each opening, and then the imagined ones.
func (n ratingNoise) gradients(yield func([]regression.Entry) bool) {
	// These three are for one opening, and zero between two.
	ofComparison, ofPlayer, sum := make([]float64, len(n.comparisons)), make([]float64, n.players), make([]float64, len(n.values))
	// rounds is how often a comparison's typical game had its opening played.
	rounds := make([]float64, len(n.comparisons))
	var gradient []regression.Entry
	for _, meetings := range n.openings {
		for at := range gamesOf(meetings) {
			ofComparison[at]++
			ofPlayer[n.comparisons[at].black]++
			ofPlayer[n.comparisons[at].white]++
		}
		for at, score := range gamesOf(meetings) {
			c := n.comparisons[at]
			rounds[at] += ofComparison[at] / c.games
			share := max(shareOf(ofComparison[at], c.games/n.leverages[at]),
				shareOf(ofPlayer[c.black], float64(n.records[c.black].Total())), shareOf(ofPlayer[c.white], float64(n.records[c.white].Total())))
			c.addTo(sum, widening(share)*(score-regression.Logistic(c.logit(n.values))))
		}
		gradient = gradient[:0]
		for at := range gamesOf(meetings) {
			c := n.comparisons[at]
			ofComparison[at], ofPlayer[c.black], ofPlayer[c.white] = 0, 0, 0
			for _, column := range [...]int{int(c.black), int(c.white), n.players} {
				if sum[column] != 0 {
					gradient, sum[column] = append(gradient, regression.Entry{Column: column, Value: sum[column]}), 0
				}
			}
		}
		if !yield(gradient) {
			return
		}
	}
	// One decisive game keeps a run of equal results from giving an interval of no width.
	// A book that was played again also gets some of an opening that it lacks; see unseenPoints.
	n.independent(func(i int) float64 {
		c := n.comparisons[i]
		if c.colour == 0 { // a virtual draw is all luck
			return c.games / 4
		}
		return n.leverages[i] * c.variance(n.values) * (1 + unseenPoints*unseenPoints*(rounds[i]*rounds[i]-1))
	})(yield)
}

func gamesOf(meetings []meeting) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for _, m := range meetings {
			for at, score := range m.games {
				if !yield(at, score) {
					return
				}
			}
		}
	}
}

// shareOf returns an opening's share of some games. The luck of one game is known to be
// limited, so a few games count for less, however few the others are.
func shareOf(games, all float64) float64 { return games / (all + enoughSamples) }

// widening is what the interval of a mean needs if each sample has this share: Bessel's
// correction and Student's quantile.
func widening(share float64) float64 { return studentWidening(1/share-1) / math.Sqrt(1-share) }
