package stats

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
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

// observation is a game or a pair, seen weight times, of which alone were in no cluster.
type observation struct {
	games         []outcome
	weight, alone float64
}

// outcome is Black's score in one game. Colour is 1, or 0 in a virtual game.
type outcome struct {
	black, white  int
	colour, score float64
}

// colourPrior is the precision of a prior on the colour advantage, 1,000 Elo
// wide. It matters only if one colour won everything or nobody changed colour.
const colourPrior = eloPerLogit * eloPerLogit / 1e6

// fit maximises the likelihood by Newton's method and returns the parameters
// with their covariance. Only differences between strengths mean anything.
func (m ratingModel) fit() (*mat.VecDense, *mat.Dense, error) {
	at := mat.NewVecDense(m.players+1, nil)
	for range 500 {
		gradient, curvature := m.derivatives(at)
		var inverse mat.Dense
		if inverse.Inverse(curvature) != nil {
			break
		}
		var step mat.VecDense
		step.MulVec(&inverse, gradient)
		length := mat.Norm(&step, math.Inf(1))
		if length < 1e-8 {
			var covariance mat.Dense
			covariance.Product(&inverse, m.noise(at), &inverse)
			return at, &covariance, nil
		}
		at.AddScaledVec(at, 1/max(1, length), &step) // a long step can overshoot
	}
	return nil, nil, errors.New("the results are too one-sided to give ratings")
}

// term is a parameter's coefficient in a sparse vector.
type term struct {
	parameter int
	value     float64
}

// predict returns a game's row of the regression, and Black's expected score.
func (m ratingModel) predict(g outcome, at *mat.VecDense) (row [3]term, expected float64) {
	odds := at.AtVec(g.black) - at.AtVec(g.white) + g.colour*at.AtVec(m.players)
	return [3]term{{g.black, 1}, {g.white, -1}, {m.players, g.colour}}, 1 / (1 + math.Exp(-odds))
}

// addSquare adds to sum the outer product of a sparse vector with itself, times scale.
func addSquare(sum *mat.Dense, scale float64, vector []term) {
	for _, a := range vector {
		row := sum.RawRowView(a.parameter)
		for _, b := range vector {
			row[b.parameter] += scale * a.value * b.value
		}
	}
}

// derivatives returns the log likelihood's gradient and negated Hessian.
func (m ratingModel) derivatives(at *mat.VecDense) (*mat.VecDense, *mat.Dense) {
	size := m.players + 1
	gradient, curvature := make([]float64, size), mat.NewDense(size, size, nil)
	for _, sample := range m.samples {
		for _, g := range sample.games {
			row, expected := m.predict(g, at)
			for _, t := range row {
				gradient[t.parameter] += sample.weight * (g.score - expected) * t.value
			}
			addSquare(curvature, sample.weight*expected*(1-expected), row[:])
		}
	}
	pull := func(parameter int, precision float64) {
		gradient[parameter] -= precision * at.AtVec(parameter)
		addSquare(curvature, precision, []term{{parameter, 1}})
	}
	for _, player := range m.pinned {
		pull(player, 1)
	}
	pull(m.players, colourPrior)
	return mat.NewVecDense(size, gradient), curvature
}

// noise returns the variance of the gradient, as the independent samples show it.
func (m ratingModel) noise(at *mat.VecDense) *mat.Dense {
	noise, met := mat.NewDense(m.players+1, m.players+1, nil), map[[2]int]bool{}
	residuals := make([][]term, len(m.samples))
	for i, sample := range m.samples {
		for _, g := range sample.games {
			row, expected := m.predict(g, at)
			residuals[i] = addTerms(residuals[i], g.score-expected, row[:])
			// One decisive game's worth of noise for each seating keeps a run
			// of equal results from giving an interval of no width.
			if seats := [2]int{g.black, g.white}; !met[seats] {
				met[seats] = true
				addSquare(noise, expected*(1-expected), row[:])
			}
		}
		addSquare(noise, sample.alone, residuals[i])
	}
	var sum []term
	for _, cluster := range m.clusters {
		sum = sum[:0]
		for _, i := range cluster {
			sum = addTerms(sum, 1, residuals[i])
		}
		addSquare(noise, 1, sum)
	}
	m.addUnseenOpenings(noise)
	addSquare(noise, colourPrior, []term{{m.players, 1}})
	return noise
}

// addUnseenOpenings allows, in each pairing that reused its openings, for one that
// its book lacks; see unseenPoints.
func (m ratingModel) addUnseenOpenings(noise *mat.Dense) {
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
		addSquare(noise, unseenPoints*unseenPoints*(rounds*rounds-1), []term{{pairing[0], 1}, {pairing[1], -1}})
	}
}

func addTerms(sum []term, scale float64, vector []term) []term {
	for _, t := range vector {
		at := slices.IndexFunc(sum, func(s term) bool { return s.parameter == t.parameter })
		if at < 0 {
			at, sum = len(sum), append(sum, term{parameter: t.parameter})
		}
		sum[at].value += scale * t.value
	}
	return sum
}
