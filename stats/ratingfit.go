package stats

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/internal/regression"
	"alquerque/stats/internal/laplacian"
)

// ratingModel is a logistic regression. Its parameters, in log odds, are each
// player's strength and then Black's advantage.
type ratingModel struct {
	players int
	// comparisons holds the table's seatings, in their order, and then the virtual draws.
	comparisons []comparison
	// pinned players are held at zero, one in each group, since a shift of a whole
	// group changes nothing.
	pinned []int
	values []float64
}

// comparison is Black's mean score in some games. Colour is 1, or 0 in a virtual game.
type comparison struct {
	black, white         int32
	colour, games, score float64
}

// colourPrior is the precision of a prior on the colour advantage, 1,000 Elo
// wide. It matters only if one colour won everything or nobody changed colour.
const colourPrior = eloPerLogit * eloPerLogit / 1e6

func newRatingModel(c *Crosstable, l links) *ratingModel {
	draws := l.virtualDraws(c.seatings)
	m := &ratingModel{players: len(c.players), comparisons: make([]comparison, 0, len(c.seatings)+len(draws)), values: make([]float64, len(c.players)+1)}
	for _, s := range c.seatings {
		m.comparisons = append(m.comparisons, comparison{s.black, s.white, 1, float64(s.games.Total()), s.games.Score()})
	}
	m.comparisons = append(m.comparisons, draws...)
	for _, group := range l.groups {
		m.pinned = append(m.pinned, group[0])
	}
	return m
}

// fit maximises the likelihood by Newton's method, and returns the curvature at the top.
// gonum's would need a dense matrix.
func (m *ratingModel) fit(ctx context.Context) (*curvature, error) {
	// One virtual draw may be all that holds a player, so the steps must get very small.
	const mostSteps, leastGain, rounding = 100, 1e-12, 1e-10
	loss, next := m.loss(m.values), slices.Clone(m.values)
	for range mostSteps {
		h, err := m.curvature(ctx)
		if err != nil {
			return nil, err
		}
		gradient := m.gradient()
		step := slices.Clone(gradient)
		if err := h.solve(ctx, step); err != nil {
			return nil, err
		}
		// A longer step could leave a weakly held player where the loss has no curvature.
		const longestStep = 4
		length := 1.0
		for _, c := range m.comparisons {
			length = min(length, longestStep/max(c.logit(step), -c.logit(step), 1))
		}
		for limit := loss * (1 + rounding); ; length /= 2 {
			floats.AddScaledTo(next, m.values, -length, step)
			if loss = m.loss(next); !(loss > limit) {
				break
			}
		}
		if m.values, next = next, m.values; floats.Dot(gradient, step) < leastGain {
			return h, nil
		}
	}
	return nil, errors.New("the results are too one-sided to give ratings")
}

// logit returns the log odds of Black's score.
func (c comparison) logit(values []float64) float64 {
	return values[c.black] - values[c.white] + c.colour*values[len(values)-1]
}

// variance is that of one decisive game.
func (c comparison) variance(values []float64) float64 {
	upset := regression.Logistic(min(c.logit(values), -c.logit(values)))
	return upset * (1 - upset)
}

// addTo adds a multiple of the comparison's row of the regression.
func (c comparison) addTo(sum []float64, times float64) {
	sum[c.black] += times
	sum[c.white] -= times
	sum[len(sum)-1] += times * c.colour
}

// priors yields the parameters that are pulled to zero, each with its precision.
func (m *ratingModel) priors(yield func(int, float64) bool) {
	for _, player := range m.pinned {
		if !yield(player, 1) {
			return
		}
	}
	yield(m.players, colourPrior)
}

// loss returns the negative log posterior.
func (m *ratingModel) loss(values []float64) (loss float64) {
	for _, c := range m.comparisons {
		loss += c.games * regression.CrossEntropy(c.logit(values), c.score)
	}
	for i, precision := range m.priors {
		loss += precision * values[i] * values[i] / 2
	}
	return loss
}

func (m *ratingModel) gradient() []float64 {
	gradient := make([]float64, len(m.values))
	for _, c := range m.comparisons {
		c.addTo(gradient, c.games*(regression.Logistic(c.logit(m.values))-c.score))
	}
	for i, precision := range m.priors {
		gradient[i] += precision * m.values[i]
	}
	return gradient
}

// curvature is the loss's Hessian: the Laplacian of who played whom, and a row and a column for the colour.
type curvature struct {
	players *laplacian.System
	// mimic holds the strengths that come nearest to explaining an advantage for Black,
	// and colour is the curvature that they leave to it (the Schur complement).
	mimic  []float64
	colour float64
}

func (m *ratingModel) curvature(ctx context.Context) (*curvature, error) {
	edges, column := make([]laplacian.Edge, 0, len(m.comparisons)+len(m.pinned)), make([]float64, len(m.values))
	for _, c := range m.comparisons {
		weight := c.games * c.variance(m.values)
		edges = append(edges, laplacian.Edge{A: c.black, B: c.white, Weight: weight})
		c.addTo(column, weight*c.colour)
	}
	for _, player := range m.pinned {
		edges = append(edges, laplacian.Edge{A: int32(player), B: int32(m.players), Weight: 1})
	}
	h := &curvature{players: laplacian.New(ctx, len(m.values), edges), mimic: slices.Clone(column)}
	err := h.players.Solve(ctx, h.mimic)
	h.colour = colourPrior + max(0, column[m.players]-floats.Dot(column, h.mimic))
	return h, err
}

// solve replaces b by H⁻¹b.
func (h *curvature) solve(ctx context.Context, b []float64) error {
	colour := (b[len(b)-1] - floats.Dot(h.mimic, b)) / h.colour
	err := h.players.Solve(ctx, b)
	floats.AddScaled(b, -colour, h.mimic)
	b[len(b)-1] = colour
	return err
}
