package ladder

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/stats"
)

// PeopleOptions says how to rate people. The zero value works.
type PeopleOptions struct {
	// Ladder gives the levels' ratings. If it is nil, [Shipped] is assumed.
	Ladder *Result
	// Progress, unless nil, is told how far each stage has come.
	Progress func(stage string, done, total int64)
}

// People says which level suits which players. Ratings are on the ladder's scale: a
// person scores half against a level of the same rating, apart from Black's advantage.
type People struct {
	// Games is the number counted. AsBlack and AsWhite are those in which the person
	// had that colour and no opening was given.
	Games   int64 `json:"games"`
	AsBlack int64 `json:"games_as_black"`
	AsWhite int64 `json:"games_as_white"`
	// LevelElos holds the rating of level 1, level 2 and so on.
	LevelElos []float64 `json:"level_elos"`
	// Players is in order of rating, the best first.
	Players []Person `json:"players"`
	// Bands is in order of rating, the weakest first.
	Bands []Band `json:"bands"`
	// OneGame holds, by level, the results of people who finished only one game.
	OneGame []Results `json:"one_game"`
	// BlackAdvantage is what Black is worth between players of the people's mean
	// rating. It is nil unless people had each colour often enough to show it.
	BlackAdvantage *Rating `json:"black_advantage,omitempty"`
	// Warnings says in sentences what limits the result. Show them with it.
	Warnings []string `json:"warnings"`
}

// Rating is a figure in Elo with its 95% interval.
type Rating struct {
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_lo95"`
	EloHigh float64 `json:"elo_hi95"`
	// EloError is half the width of the interval.
	EloError float64 `json:"elo_err95"`
}

func newRating(elo, low, high float64) Rating { return Rating{elo, low, high, (high - low) / 2} }

// Person is a rated player. With few games, the rating lies nearer to other people's
// than the score alone would put it.
type Person struct {
	Name string `json:"name"`
	Rating
	Games stats.Games `json:"losses_draws_wins"`
	Suits Suits       `json:"suits"`
}

// RatePeople rates the people who played a ladder's levels in any datasets, such as a
// site's log. If it finds none, the result has no Players, and its Warnings may say why.
func RatePeople(ctx context.Context, set datasets.Set, options PeopleOptions) (*People, error) {
	log := newSiteLog(cmp.Or(options.Ladder, Shipped()))
	if err := log.ladder.check(); err != nil {
		return nil, err
	}
	if err := log.read(ctx, set, options.Progress); err != nil {
		return nil, err
	}
	return log.rate(ctx, options)
}

func newSiteLog(ladder *Result) *siteLog {
	return &siteLog{ladder: ladder, people: map[string]*record{}, offLadder: map[string]int64{}, wins: map[uint64]bool{}}
}

// peopleFit is a model fitted to some records.
type peopleFit struct {
	model
	records []*record
	// best is the forecast of the likeliest population.
	best forecast
	// bandOf gives each record's place in People.Bands.
	bandOf []int
}

func (l *siteLog) rate(ctx context.Context, options PeopleOptions) (*People, error) {
	fit := peopleFit{model: newModel(l.ladder), records: l.records()}
	people := &People{Games: l.counted, LevelElos: fit.levels, Players: []Person{}, Warnings: append([]string{}, l.leftOut()...)}
	if len(fit.records) == 0 {
		return people, nil
	}
	for _, r := range fit.records {
		for _, results := range r.results {
			if results.seat == asBlack {
				people.AsBlack += results.games.Total()
			} else if results.seat == asWhite {
				people.AsWhite += results.games.Total()
			}
		}
	}
	likeliest, err := fit.likeliest(ctx, fit.records)
	if err != nil {
		return nil, err
	}
	fit.best = fit.forecast(fit.population(likeliest))
	misfits := fit.makeBands(people)
	if err := fit.addIntervals(ctx, people, fit.draws(fit.records, likeliest), options.Progress); err != nil {
		return nil, err
	}
	unfinished, err := fit.unfinishedWarning(ctx, people, l.unfinished)
	people.Warnings = slices.Concat([]string{}, l.doubts(options.Ladder != nil), misfits, people.colourWarning(), people.Warnings, unfinished)
	people.Bands = slices.DeleteFunc(people.Bands, func(b Band) bool { return b.People == 0 && b.games() == 0 })
	slices.SortStableFunc(people.Players, func(a, b Person) int { return cmp.Compare(b.Elo, a.Elo) })
	return people, err
}

// moments accumulates a figure over the draws.
type moments struct{ mean, square float64 }

func (m *moments) add(weight, mean, variance float64) {
	m.mean, m.square = m.mean+weight*mean, m.square+weight*(mean*mean+variance)
}

func (m moments) around(elo float64) *Rating {
	const z95 = 1.96
	half := z95 * math.Sqrt(max(0, m.square-2*elo*m.mean+elo*elo))
	return new(newRating(elo, elo-half, elo+half))
}

// addIntervals averages over the draws, for people, bands and Black's advantage.
func (f *peopleFit) addIntervals(ctx context.Context, people *People, draws []draw, report progress.Func) error {
	mixtures, density := make([][]float64, len(f.records)), make([]float64, len(f.grid))
	for i := range mixtures {
		mixtures[i] = make([]float64, len(f.grid))
	}
	bands, advantage, meanElo := make([]moments, len(people.Bands)), moments{}, people.meanElo()
	for done, d := range draws {
		if err := ctx.Err(); err != nil {
			return err
		}
		forecast := f.forecast(d.population)
		means, variances := make([]float64, len(bands)), make([]float64, len(bands))
		for i, r := range f.records {
			normalize(forecast.logPosterior(density, r))
			floats.AddScaled(mixtures[i], d.weight, density)
			mean, variance := f.meanAndVariance(density)
			band := f.bandOf[i]
			n := float64(people.Bands[band].People)
			means[band], variances[band] = means[band]+mean/n, variances[band]+variance/(n*n)
		}
		for band := range bands {
			bands[band].add(d.weight, means[band], variances[band])
		}
		advantage.add(d.weight, d.advantage(meanElo), 0)
		report.Report("rating people", int64(done+1), int64(len(draws)))
	}
	for i, mixture := range mixtures {
		low, high := f.interval(mixture)
		people.Players[i].Rating = newRating(people.Players[i].Elo, low, high)
	}
	for i, band := range people.Bands {
		if band.People > 0 {
			people.Bands[i].Mean = bands[i].around(band.Mean.Elo)
		}
	}
	if people.shows(people.AsBlack) && people.shows(people.AsWhite) && min(people.AsBlack, people.AsWhite) >= enoughGames {
		people.BlackAdvantage = advantage.around(advantage.mean)
	}
	return nil
}

func (p *People) meanElo() (mean float64) {
	for _, person := range p.Players {
		mean += person.Elo / float64(len(p.Players))
	}
	return mean
}

const enoughGames = 30

// shows reports whether the games with one colour are enough to give advice for it.
func (p *People) shows(games int64) bool {
	return games >= enoughGames || games > 0 && 5*games >= p.Games
}

func (p *People) colourWarning() []string {
	held := "Black"
	if p.AsWhite > p.AsBlack {
		held = "White"
	}
	if p.shows(p.AsBlack) == p.shows(p.AsWhite) {
		return nil
	}
	return []string{fmt.Sprintf("People had %s in %d of the %s, so the log cannot tell their strength from the worth of that colour. "+
		"The ratings assume an advantage for Black, and their intervals allow for it being wrong. Which level suits people as %[1]s hardly depends on that.",
		held, max(p.AsBlack, p.AsWhite), format.Plural(p.Games, "game"))}
}

// unfinishedWarning says how much it would matter if people leave the games that they are losing.
func (f *peopleFit) unfinishedWarning(ctx context.Context, people *People, unfinished int64) ([]string, error) {
	if 20*unfinished < people.Games {
		return nil, nil
	}
	var lost []*record
	for _, r := range f.records {
		r = &record{results: slices.Clone(r.results)}
		for i := range r.results {
			r.results[i].games[0] += r.results[i].unfinished
		}
		lost = append(lost, r)
	}
	likeliest, err := f.likeliest(ctx, lost)
	if err != nil {
		return nil, err
	}
	forecast, density, fall := f.forecast(f.population(likeliest)), make([]float64, len(f.grid)), people.meanElo()
	for _, r := range lost {
		normalize(forecast.logPosterior(density, r))
		fall -= floats.Dot(density, f.grid) / float64(len(lost))
	}
	if fall < 1 {
		return nil, nil
	}
	return []string{fmt.Sprintf("People tend to leave games that they are losing. If the unfinished games were all losses, the ratings would be %.0f Elo lower on average.", fall)}, nil
}
