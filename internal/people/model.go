package people

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/distmv"

	"alquerque/internal/rng"
	"alquerque/stats"
)

// model gives a person of rating r, against a level of rating l, the expected score of
// a lead of r - l, plus or minus Black's advantage. A draw is half a win. People's
// ratings follow a Student's t distribution, whose heavy tails leave room for an expert.
// A rating is integrated over a grid, so few games or a perfect record need no approximation.
type model struct {
	levels []float64
	grid   []float64
}

func newModel(levels []float64) model {
	const margin, points = 1000, 150
	return model{levels, floats.Span(make([]float64, points), slices.Min(levels)-margin, slices.Max(levels)+margin)}
}

// population holds what all people share.
type population struct {
	centre, spread float64
	// Black's advantage is weakAdvantage between players rated 0, and gains extraAdvantage up to strongElo.
	weakAdvantage, extraAdvantage float64
}

const (
	parameters = 4
	strongElo  = 1000
)

// population scales parameters whose prior is the standard normal. That of Black's
// advantage covers both none and the levels' own; see docs/reference/levels.md.
func (m model) population(z []float64) population {
	low, high := m.grid[0], m.grid[len(m.grid)-1]
	return population{(low+high)/2 + (high-low)/7*z[0], 200 * math.Exp(0.5*z[1]), 50 + 100*z[2], 300 + 200*z[3]}
}

// advantage grows with the players' mean rating, since only good play keeps Black's forced win.
func (p population) advantage(elo float64) float64 {
	strength := min(max(elo/strongElo, 0), 1)
	return p.weakAdvantage + p.extraAdvantage*strength*strength
}

// forecast is a population spread out over the grid.
type forecast struct {
	logPrior   []float64
	model      model
	population population
	// meetings is filled in as needed.
	meetings []*chances
}

// chances holds the outlook of one meeting, for each rating of the grid.
type chances struct{ score, logWin, logLoss []float64 }

func (m model) forecast(p population) forecast {
	const freedom = 4
	f := forecast{make([]float64, len(m.grid)), m, p, make([]*chances, len(m.levels)*int(seats))}
	for i, elo := range m.grid {
		t := (elo - p.centre) / p.spread
		f.logPrior[i] = -(freedom + 1) / 2.0 * math.Log1p(t*t/freedom)
	}
	floats.AddConst(-floats.LogSumExp(f.logPrior), f.logPrior)
	return f
}

func (f forecast) at(m meeting) *chances {
	if known := f.meetings[m.index()]; known != nil {
		return known
	}
	n, level, sign := len(f.model.grid), f.model.levels[m.level], [seats]float64{asBlack: 1, asWhite: -1}[m.seat]
	c := &chances{make([]float64, n), make([]float64, n), make([]float64, n)}
	for i, elo := range f.model.grid {
		const logOddsPerElo, widestLead = math.Ln10 / 400, 1e4 // the bound keeps the logarithms finite
		logOdds := logOddsPerElo * min(max(elo-level+sign*f.population.advantage((elo+level)/2), -widestLead), widestLead)
		c.score[i] = 1 / (1 + math.Exp(-logOdds))
		c.logWin[i] = math.Log(c.score[i])
		c.logLoss[i] = c.logWin[i] - logOdds
	}
	f.meetings[m.index()] = c
	return c
}

// addGames adds to a log density the evidence of some games, so many times over.
func (f forecast) addGames(logDensity []float64, m meeting, games stats.Games, times float64) {
	draws := float64(games[1]) / 2
	floats.AddScaled(logDensity, times*(float64(games[2])+draws), f.at(m).logWin)
	floats.AddScaled(logDensity, times*(float64(games[0])+draws), f.at(m).logLoss)
}

// logPosterior fills logDensity with what a record says of a rating, before it is normalized.
func (f forecast) logPosterior(logDensity []float64, r *record) []float64 {
	copy(logDensity, f.logPrior)
	for _, results := range r.results {
		f.addGames(logDensity, results.meeting, results.games, 1)
	}
	return logDensity
}

// normalize turns a log density into chances, in place, and returns the log of its sum.
func normalize(density []float64) (logSum float64) {
	peak := floats.Max(density)
	for i, x := range density {
		density[i] = math.Exp(x - peak)
	}
	sum := floats.Sum(density)
	floats.Scale(1/sum, density)
	return peak + math.Log(sum)
}

// mostFitted bounds the people from whom the population is learnt, and so the time.
const mostFitted = 1000

// cost returns the negative log posterior of the parameters.
func (m model) cost(records []*record) func(z []float64) float64 {
	density, stride := make([]float64, len(m.grid)), (len(records)+mostFitted-1)/mostFitted
	return func(z []float64) float64 {
		f, cost := m.forecast(m.population(z)), floats.Dot(z, z)/2
		for i := 0; i < len(records); i += stride {
			cost -= normalize(f.logPosterior(density, records[i]))
		}
		return cost
	}
}

// likeliest returns the parameters that fit the records best.
func (m model) likeliest(ctx context.Context, records []*record) ([]float64, error) {
	problem := optimize.Problem{Func: m.cost(records), Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() }}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 30}, FuncEvaluations: 3000}
	best, err := optimize.Minimize(problem, make([]float64, parameters), settings, &optimize.NelderMead{SimplexSize: 1})
	if err != nil {
		return nil, fmt.Errorf("fitting people's ratings: %w", err)
	}
	return best.X, nil
}

// draw is a population that the games allow. The weights of all draws add up to 1.
type draw struct {
	population
	weight float64
}

// draws samples the populations around the likeliest, by importance sampling from a
// widened normal approximation. They carry the doubt about the population, and about
// Black's advantage, into every interval.
func (m model) draws(records []*record, likeliest []float64) []draw {
	const count, widening = 200, 1.5
	cost := m.cost(records)
	var curvature mat.SymDense
	fd.Hessian(&curvature, cost, likeliest, &fd.Settings{Formula: fd.Central, Step: 0.02})
	curvature.ScaleSym(1/widening, &curvature)
	source := rand.Source(new(rng.Source(1)))
	proposal, ok := distmv.NewNormalPrecision(likeliest, &curvature, source)
	if !ok { // no peak has formed, so the games say little more than the prior
		proposal, _ = distmv.NewNormal(likeliest, mat.NewDiagDense(parameters, slices.Repeat([]float64{1}, parameters)), source)
	}
	draws, weights := make([]draw, count), make([]float64, count)
	z := make([]float64, parameters)
	for i := range draws {
		if i%2 == 0 {
			proposal.Rand(z)
		} else { // the mirror image halves the noise
			floats.AddScaledTo(z, likeliest, -1, floats.SubTo(z, z, likeliest))
		}
		draws[i].population, weights[i] = m.population(z), -cost(z)-proposal.LogProb(z)
	}
	normalize(weights)
	for i, weight := range weights {
		draws[i].weight = weight
	}
	return draws
}

// interval returns the central 95% of a density on the grid.
func (m model) interval(density []float64) (low, high float64) {
	below, step := floats.CumSum(make([]float64, len(density)), density), m.grid[1]-m.grid[0]
	quantile := func(share float64) float64 {
		i, _ := slices.BinarySearch(below, share)
		return m.grid[i] + step*(0.5-(below[i]-share)/density[i])
	}
	return quantile(0.025), quantile(0.975)
}

func (m model) meanAndVariance(density []float64) (mean, variance float64) {
	mean = floats.Dot(density, m.grid)
	for i, elo := range m.grid {
		variance += density[i] * (elo - mean) * (elo - mean)
	}
	return mean, variance
}
