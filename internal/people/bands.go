package people

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/stats"
)

// Band is the people whose ratings lie in a range.
type Band struct {
	// Name gives the range, as in "200 to 399" or "below 0".
	Name   string `json:"name"`
	People int    `json:"people"`
	// Mean is the people's mean rating. It is nil if there are none.
	Mean  *Rating `json:"mean,omitempty"`
	Suits Suits   `json:"suits"`
	// Results is by level. A game is in the band that the person's other games put them
	// in: otherwise a win would raise its own band, and the bands would seem further apart.
	Results []Results `json:"results"`
}

func (b Band) games() (games int64) {
	for _, r := range b.Results {
		games += r.Games.Total()
	}
	return games
}

// Results is what some people took from one level.
type Results struct {
	Level int         `json:"level"`
	Games stats.Games `json:"losses_draws_wins"`
	// AsBlack and AsWhite leave out games whose opening was given.
	AsBlack stats.Games `json:"as_black"`
	AsWhite stats.Games `json:"as_white"`
	// ExpectedPoints is what the ratings from the people's other games predict.
	ExpectedPoints float64 `json:"expected_points"`
}

func (r *Results) add(s seat, games stats.Games, expected float64) {
	addGames(&r.Games, games)
	r.ExpectedPoints += expected * float64(games.Total())
	switch s {
	case asBlack:
		addGames(&r.AsBlack, games)
	case asWhite:
		addGames(&r.AsWhite, games)
	}
}

// Suits names the offered level against which people would score nearest to half. An entry is nil
// if the log has too few such games. Either is for colours in turn, or for given openings.
type Suits struct {
	AsBlack *Choice `json:"as_black,omitempty"`
	AsWhite *Choice `json:"as_white,omitempty"`
	Either  *Choice `json:"either,omitempty"`
}

// Choice is a level, and the score expected against it. That is far from half if the site offers nothing near.
type Choice struct {
	Level int     `json:"level"`
	Score float64 `json:"score"`
}

// suits chooses levels for a density of ratings.
func (f *peopleFit) suits(result *Result, density []float64) (suits Suits) {
	choose := func(seats ...seat) *Choice {
		best := Choice{Score: math.Inf(1)}
		for level := range f.levels {
			if !result.Levels[level].Offered {
				continue
			}
			score := 0.0
			for _, s := range seats {
				score += floats.Dot(density, f.best.at(meeting{level, s}).score) / float64(len(seats))
			}
			if math.Abs(score-0.5) < math.Abs(best.Score-0.5) {
				best = Choice{level + 1, score}
			}
		}
		return &best
	}
	if result.shows(result.AsBlack) {
		suits.AsBlack = choose(asBlack)
	}
	if result.shows(result.AsWhite) {
		suits.AsWhite = choose(asWhite)
	}
	if suits.AsBlack != nil && suits.AsWhite != nil {
		suits.Either = choose(asBlack, asWhite)
	} else if result.shows(result.Games - result.AsBlack - result.AsWhite) {
		suits.Either = choose(afterOpening)
	}
	return suits
}

// bandEdges returns round ratings that cut the ladder into about five bands.
func bandEdges(levels []float64) (edges []float64) {
	low, high := slices.Min(levels), slices.Max(levels)
	width := 100 * max(1, math.Round((high-low)/500))
	for edge := width * math.Floor(low/width); edge < high+width/2; edge += width {
		edges = append(edges, edge+0)
	}
	return edges
}

func bandName(edges []float64, band int) string {
	switch band {
	case 0:
		return fmt.Sprintf("below %.0f", edges[0])
	case len(edges):
		return fmt.Sprintf("%.0f and up", edges[band-1])
	}
	return fmt.Sprintf("%.0f to %.0f", edges[band-1], edges[band]-1)
}

func (f *peopleFit) noResults() []Results {
	results := make([]Results, len(f.levels))
	for i := range results {
		results[i].Level = i + 1
	}
	return results
}

// makeBands fills in the players and the bands, without intervals, and returns
// warnings about the levels whose results the ratings do not explain.
func (f *peopleFit) makeBands(result *Result) []string {
	edges := bandEdges(f.levels)
	bandAt := func(density []float64) int {
		band, _ := slices.BinarySearch(edges, math.Round(floats.Dot(density, f.grid))+0.5)
		return band
	}
	var sums [][]float64 // of each band's densities
	for band := range len(edges) + 1 {
		result.Bands, sums = append(result.Bands, Band{Name: bandName(edges, band), Results: f.noResults()}), append(sums, make([]float64, len(f.grid)))
	}
	result.OneGame = f.noResults()
	logDensity, density, fits := make([]float64, len(f.grid)), make([]float64, len(f.grid)), make([]levelFit, len(f.levels))
	for _, r := range f.records {
		copy(density, f.best.logPosterior(logDensity, r))
		normalize(density)
		band, total := bandAt(density), r.total()
		result.Players = append(result.Players, Person{r.name, Rating{Elo: floats.Dot(density, f.grid)}, total, f.suits(result, density)})
		result.Bands[band].People++
		f.bandOf = append(f.bandOf, band)
		floats.Add(sums[band], density)
		for _, results := range r.results {
			for outcome, n := range results.games {
				if n == 0 {
					continue
				}
				var one, all stats.Games
				one[outcome], all[outcome] = 1, n
				copy(density, logDensity)
				f.best.addGames(density, results.meeting, one, -1)
				normalize(density)
				row, expected := result.Bands[bandAt(density)].Results, floats.Dot(density, f.best.at(results.meeting).score)
				if total.Total() == 1 {
					row = result.OneGame
				} else {
					fits[results.level].add(all, expected)
				}
				row[results.level].add(results.seat, all, expected)
			}
		}
	}
	for i, sum := range sums {
		if band := &result.Bands[i]; band.People > 0 {
			floats.Scale(1/float64(band.People), sum)
			band.Mean, band.Suits = &Rating{Elo: floats.Dot(sum, f.grid)}, f.suits(result, sum)
		}
	}
	return misfitWarnings(fits)
}

// levelFit compares people's results against one level with those expected.
type levelFit struct {
	games              stats.Games
	expected, variance float64
}

func (l *levelFit) add(games stats.Games, score float64) {
	addGames(&l.games, games)
	n := float64(games.Total())
	l.expected, l.variance = l.expected+n*score, l.variance+n*score*(1-score)
}

func misfitWarnings(fits []levelFit) (warnings []string) {
	const standardErrors, leastGap = 3.5, 0.05
	for i, l := range fits {
		n := float64(l.games.Total())
		if n >= enoughGames && math.Abs(n*l.games.Score()-l.expected) > max(standardErrors*math.Sqrt(l.variance), leastGap*n) {
			warnings = append(warnings, fmt.Sprintf("People scored %.0f%% in %.0f games against level %d, where its rating predicts %.0f%%. "+
				"Near that level, trust the table of results before the ratings.", 100*l.games.Score(), n, i+1, 100*l.expected/n))
		}
	}
	return warnings
}
