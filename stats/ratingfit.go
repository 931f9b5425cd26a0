package stats

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"alquerque/internal/regression"
)

// ratingModel is a logistic regression. Its parameters, in log odds, are each
// player's strength and then Black's advantage.
type ratingModel struct {
	players int
	samples []observation
	// clusters lists the samples that share each opening.
	clusters [][]int32
	// pinned players are held at zero, one in each group, since a shift of a whole
	// group changes nothing.
	pinned []int
}

// observation is a game or a pair, seen weight times.
type observation struct {
	games  []outcome
	weight float64
	// virtual says that it was not played, and so is in no cluster.
	virtual bool
}

// outcome is Black's score in one game. Colour is 1, or 0 in a virtual game.
type outcome struct {
	black, white  int
	colour, score float64
}

// colourPrior is the precision of a prior on the colour advantage, 1,000 Elo
// wide. It matters only if one colour won everything or nobody changed colour.
const colourPrior = eloPerLogit * eloPerLogit / 1e6

// fit maximises the likelihood, and returns the parameters with their covariance.
// Only differences between strengths mean anything.
func (m ratingModel) fit() (*mat.VecDense, *mat.Dense, error) {
	size, weight := m.players+1, 0.0
	for _, sample := range m.samples {
		weight += sample.weight
	}
	// One virtual draw may be all that holds a player, so the gradient must fall far below
	// a game's, to a little above its rounding error.
	settings := &optimize.Settings{GradientThreshold: 1e-9 + 1e-13*weight, MajorIterations: 500}
	problem := optimize.Problem{Func: m.loss, Grad: m.gradient, Hess: m.curvature}
	found, err := optimize.Minimize(problem, make([]float64, size), settings, &optimize.Newton{Linesearcher: &roundedSearch{}})
	if err == nil && !found.Status.Early() {
		hessian := mat.NewSymDense(size, nil)
		m.curvature(hessian, found.X)
		if curvature := new(mat.Cholesky); curvature.Factorize(hessian) {
			return mat.NewVecDense(size, found.X), regression.Sandwich(curvature, m.noise(found.X)), nil
		}
	}
	return nil, nil, errors.New("the results are too one-sided to give ratings")
}

// roundedSearch accepts Newton's last steps, which gain less than the loss's rounding error.
type roundedSearch struct{ optimize.Backtracking }

func (s *roundedSearch) Init(loss, slope, step float64) optimize.Operation {
	return s.Backtracking.Init(loss*(1+1e-10), slope, step)
}

// row returns a game's row of the regression, and the log odds of Black's score.
func (m ratingModel) row(g outcome, at []float64) (row [3]regression.Entry, logit float64) {
	row = [...]regression.Entry{{Column: g.black, Value: 1}, {Column: g.white, Value: -1}, {Column: m.players, Value: g.colour}}
	return row, at[g.black] - at[g.white] + g.colour*at[m.players]
}

// games yields every game with its weight.
func (m ratingModel) games(yield func(outcome, float64) bool) {
	for _, sample := range m.samples {
		for _, g := range sample.games {
			if !yield(g, sample.weight) {
				return
			}
		}
	}
}

// priors yields the parameters that are pulled to zero, each with its precision.
func (m ratingModel) priors(yield func(int, float64) bool) {
	for _, player := range m.pinned {
		if !yield(player, 1) {
			return
		}
	}
	yield(m.players, colourPrior)
}

// loss returns the negative log posterior.
func (m ratingModel) loss(at []float64) (loss float64) {
	for g, weight := range m.games {
		_, logit := m.row(g, at)
		loss += weight * regression.CrossEntropy(logit, g.score)
	}
	for i, precision := range m.priors {
		loss += precision * at[i] * at[i] / 2
	}
	return loss
}

func (m ratingModel) gradient(gradient, at []float64) {
	clear(gradient)
	for g, weight := range m.games {
		row, logit := m.row(g, at)
		miss := weight * (regression.Logistic(logit) - g.score)
		for _, entry := range row {
			gradient[entry.Column] += miss * entry.Value
		}
	}
	for i, precision := range m.priors {
		gradient[i] += precision * at[i]
	}
}

func (m ratingModel) curvature(hessian *mat.SymDense, at []float64) {
	hessian.Zero()
	for g, weight := range m.games {
		row, logit := m.row(g, at)
		expected := regression.Logistic(logit)
		regression.AddSparseSquare(hessian, weight*expected*(1-expected), row[:])
	}
	for i, precision := range m.priors {
		hessian.SetSym(i, i, hessian.At(i, i)+precision)
	}
}

// noise returns the variance of the gradient, as the independent samples show it.
func (m ratingModel) noise(at []float64) *mat.SymDense {
	noise, met := mat.NewSymDense(m.players+1, nil), map[[2]int]bool{}
	residuals := make([][]regression.Entry, len(m.samples))
	for i, sample := range m.samples {
		for _, g := range sample.games {
			row, logit := m.row(g, at)
			expected := regression.Logistic(logit)
			residuals[i] = addEntries(residuals[i], g.score-expected, row[:])
			// One decisive game's worth of noise for each seating keeps a run
			// of equal results from giving an interval of no width.
			if seats := [2]int{g.black, g.white}; !met[seats] {
				met[seats] = true
				regression.AddSparseSquare(noise, expected*(1-expected), row[:])
			}
		}
		if sample.virtual {
			regression.AddSparseSquare(noise, sample.weight, residuals[i])
		}
	}
	var sum []regression.Entry
	for _, cluster := range m.clusters {
		sum = sum[:0]
		for _, i := range cluster {
			sum = addEntries(sum, 1, residuals[i])
		}
		regression.AddSparseSquare(noise, 1, sum)
	}
	m.addUnseenOpenings(noise)
	noise.SetSym(m.players, m.players, noise.At(m.players, m.players)+colourPrior)
	return noise
}

// addUnseenOpenings allows, in each pairing that reused its openings, for one that
// its book lacks; see unseenPoints.
func (m ratingModel) addUnseenOpenings(noise *mat.SymDense) {
	type use struct{ meetings, openings, lastCluster int }
	uses, order := map[[2]int]use{}, [][2]int{}
	for number, cluster := range m.clusters {
		for _, i := range cluster {
			for _, g := range m.samples[i].games[:min(1, len(m.samples[i].games))] {
				pairing := [2]int{min(g.black, g.white), max(g.black, g.white)}
				u, seen := uses[pairing]
				if !seen {
					order = append(order, pairing)
				}
				if !seen || u.lastCluster != number {
					u.openings++
				}
				uses[pairing] = use{u.meetings + 1, u.openings, number}
			}
		}
	}
	for _, pairing := range order {
		rounds := float64(uses[pairing].meetings) / float64(uses[pairing].openings)
		regression.AddSparseSquare(noise, unseenPoints*unseenPoints*(rounds*rounds-1),
			[]regression.Entry{{Column: pairing[0], Value: 1}, {Column: pairing[1], Value: -1}})
	}
}

func addEntries(sum []regression.Entry, scale float64, vector []regression.Entry) []regression.Entry {
	for _, t := range vector {
		at := slices.IndexFunc(sum, func(s regression.Entry) bool { return s.Column == t.Column })
		if at < 0 {
			at, sum = len(sum), append(sum, regression.Entry{Column: t.Column})
		}
		sum[at].Value += scale * t.Value
	}
	return sum
}
