package people

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/stats"
)

// model gives a person of rating r, against a level of rating l, the expected score of
// a lead of r - l, plus or minus Black's advantage. A draw is half a win. People's
// ratings follow a Student's t distribution, whose heavy tails leave room for an expert,
// bent to the site's own shape: a wrong shape would pull a whole band the same way.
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
	// choice is how far the centre follows the rating of a person's first level. Where
	// people pick a level that suits them, the pick says much about them.
	choice float64
	// Black's advantage is weakAdvantage between players rated 0, and gains extraAdvantage up to strongElo.
	weakAdvantage, extraAdvantage float64
	// draws, from 0 to 2, is the chance of a draw over e(1-e), where e is the expected score.
	draws float64
	// bends holds how far the log density rises at each of bendPlaces.
	bends [len(bendPlaces)]float64
}

// bendPlaces are in spreads from the centre.
var bendPlaces = [...]float64{-2.6, -1.7, -1, -0.35, 0.35, 1, 1.7, 2.6}

const (
	parameters = 6 + len(bendPlaces)
	strongElo  = 1000
)

// population scales parameters whose prior is the standard normal. That of Black's
// advantage covers both none and the levels' own; see docs/reference/levels.md.
func (m model) population(z []float64) population {
	low, high := m.grid[0], m.grid[len(m.grid)-1]
	p := population{
		centre: (low+high)/2 + (high-low)/7*z[0], spread: 200 * math.Exp(0.5*z[1]),
		weakAdvantage: 50 + 100*z[2], extraAdvantage: 300 + 200*z[3], draws: 2 / (1 + math.Exp(1-2*z[4])), choice: 0.4 * z[5],
	}
	floats.ScaleTo(p.bends[:], 1.5, z[6:])
	return p
}

// advantage grows with the players' mean rating, since only good play keeps Black's forced win.
func (p population) advantage(elo float64) float64 {
	strength := min(max(elo/strongElo, 0), 1)
	return p.weakAdvantage + p.extraAdvantage*strength*strength
}

// forecast is a population spread out over the grid.
type forecast struct {
	model      model
	population population
	// These are filled in as needed.
	logPriors [][]float64 // by first level
	meetings  []*chances
}

// chances holds the outlook of one meeting, for each rating of the grid.
type chances struct {
	score []float64
	// logs are those of the chances of a loss, a draw and a win.
	logs [len(stats.Games{})][]float64
}

func (m model) forecast(p population) forecast {
	return forecast{m, p, make([][]float64, len(m.levels)), make([]*chances, len(m.levels)*int(seats))}
}

// logPrior returns the log density of the people who began with a level.
func (f forecast) logPrior(level int) []float64 {
	const freedom, bendWidth = 4, 0.2
	if known := f.logPriors[level]; known != nil {
		return known
	}
	p, levels, prior := f.population, f.model.levels, make([]float64, len(f.model.grid))
	centre := p.centre + p.choice*(levels[level]-floats.Sum(levels)/float64(len(levels)))
	for i, elo := range f.model.grid {
		t := (elo - centre) / p.spread
		prior[i] = -(freedom + 1) / 2.0 * math.Log1p(t*t/freedom)
		for j, place := range bendPlaces {
			prior[i] += p.bends[j] / (1 + math.Exp((place-t)/bendWidth))
		}
	}
	floats.AddConst(-floats.LogSumExp(prior), prior)
	f.logPriors[level] = prior
	return prior
}

func (f forecast) at(m meeting) *chances {
	if known := f.meetings[m.index()]; known != nil {
		return known
	}
	n, level, sign := len(f.model.grid), f.model.levels[m.level], [seats]float64{asBlack: 1, asWhite: -1}[m.seat]
	c := &chances{make([]float64, n), [...][]float64{make([]float64, n), make([]float64, n), make([]float64, n)}}
	for i, elo := range f.model.grid {
		const logOddsPerElo, widestLead = math.Ln10 / 400, 1e4 // the bound keeps the logarithms finite
		logOdds := logOddsPerElo * min(max(elo-level+sign*f.population.advantage((elo+level)/2), -widestLead), widestLead)
		own, other, draws := 1/(1+math.Exp(-logOdds)), 1/(1+math.Exp(logOdds)), f.population.draws
		c.score[i] = own
		for outcome, chance := range [...]float64{other * (1 - draws*own/2), draws * own * other, own * (1 - draws*other/2)} {
			c.logs[outcome][i] = math.Log(chance)
		}
	}
	f.meetings[m.index()] = c
	return c
}

// addGames adds to a log density the evidence of some games, so many times over.
func (f forecast) addGames(logDensity []float64, m meeting, games stats.Games, times float64) {
	for outcome, n := range games {
		if n > 0 {
			floats.AddScaled(logDensity, times*float64(n), f.at(m).logs[outcome])
		}
	}
}

// logPosterior fills logDensity with what a record says of a rating, before it is normalized.
func (f forecast) logPosterior(logDensity []float64, r *record) []float64 {
	copy(logDensity, f.logPrior(r.results[0].level))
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

// interval returns the central 95% of a density on the grid.
func (m model) interval(density []float64) (low, high float64) {
	below, step := floats.CumSum(make([]float64, len(density)), density), m.grid[1]-m.grid[0]
	quantile := func(share float64) float64 {
		i, _ := slices.BinarySearch(below, share)
		return m.grid[i] + step*(0.5-(below[i]-share)/density[i])
	}
	return quantile(0.025), quantile(0.975)
}
