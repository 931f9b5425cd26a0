// Package people rates the visitors in a site's log by their games against levels of
// known rating, and says which level suits whom. Most callers want
// [alquerque/selfplay/ladder.RatePeople], which takes the ratings from a ladder.
package people

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/stats"
)

// Result says which level suits which players. Ratings are on the ladder's scale: a
// person scores half against a level of the same rating, apart from Black's advantage.
type Result struct {
	// Games is the number counted. AsBlack and AsWhite are those in which the person
	// had that colour and no opening was given.
	Games   int64 `json:"games"`
	AsBlack int64 `json:"games_as_black"`
	AsWhite int64 `json:"games_as_white"`
	// LevelElos holds the rating of level 1, level 2 and so on.
	LevelElos []float64 `json:"level_elos"`
	Levels    []Level   `json:"levels"`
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

// Rate rates the people who played the levels in any datasets. If it finds none, the
// result has no Players, and its Warnings may say why. A ladder that the records state takes the
// place of levels that nobody played, and of assumed ones that were played less.
func Rate(ctx context.Context, set datasets.Set, levels Levels, report progress.Func) (*Result, error) {
	if len(levels.Elos) == 0 {
		return nil, errors.New("there are no levels to rate people on")
	}
	log := newSiteLog(levels)
	if err := log.read(ctx, set, report); err != nil {
		return nil, err
	}
	if stated, games := log.mostPlayedOther(); games > 0 && (log.menu.games() == 0 || levels.Assumed && games > log.menu.games()-log.guessed) {
		log = newSiteLog(stated)
		log.overrules = !levels.Assumed
		if err := log.read(ctx, set, report); err != nil {
			return nil, err
		}
	}
	return log.rate(ctx, report)
}

func (l *siteLog) rate(ctx context.Context, report progress.Func) (*Result, error) {
	result := &Result{Games: l.counted, LevelElos: l.levels.Elos, Levels: l.menu.list(), Players: []Person{}, Warnings: append([]string{}, l.leftOut()...)}
	records := l.records()
	if len(records) == 0 {
		return result, nil
	}
	for _, r := range records {
		for _, results := range r.results {
			if results.seat == asBlack {
				result.AsBlack += results.games.Total()
			} else if results.seat == asWhite {
				result.AsWhite += results.games.Total()
			}
		}
	}
	fit, err := newFit(ctx, l.levels.Elos, records)
	if err != nil {
		return nil, err
	}
	misfits := fit.makeBands(result)
	if err := fit.addIntervals(ctx, result, report); err != nil {
		return nil, err
	}
	doubtful, err := fit.doubtfulWarning(ctx, result, l.unfinished+l.helped)
	result.Warnings = slices.Concat([]string{}, l.doubts(), misfits, result.colourWarning(), result.Warnings, doubtful)
	result.Bands = slices.DeleteFunc(result.Bands, func(b Band) bool { return b.People == 0 && b.games() == 0 })
	slices.SortStableFunc(result.Players, func(a, b Person) int { return cmp.Compare(b.Elo, a.Elo) })
	return result, err
}

func (p *Result) meanElo() (mean float64) {
	for _, person := range p.Players {
		mean += person.Elo / float64(len(p.Players))
	}
	return mean
}

const enoughGames = 30

// shows reports whether the games with one colour are enough to give advice for it.
func (p *Result) shows(games int64) bool {
	return games >= enoughGames || games > 0 && 5*games >= p.Games
}

func (p *Result) colourWarning() []string {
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

// doubtfulWarning says how much it would matter if people leave, or take help in, the games that they are losing.
func (f *peopleFit) doubtfulWarning(ctx context.Context, result *Result, doubtful int64) ([]string, error) {
	if 20*doubtful < result.Games {
		return nil, nil
	}
	var lost []*record
	for _, r := range f.records {
		r = &record{results: slices.Clone(r.results)}
		for i := range r.results {
			r.results[i].games[0] += r.results[i].doubtful
		}
		lost = append(lost, r)
	}
	worst, err := newFit(ctx, f.levels, lost)
	if err != nil {
		return nil, err
	}
	density, fall := make([]float64, len(f.grid)), result.meanElo()
	for _, r := range lost {
		normalize(worst.best.logPosterior(density, r))
		fall -= floats.Dot(density, f.grid) / float64(len(lost))
	}
	if fall < 1 {
		return nil, nil
	}
	return []string{fmt.Sprintf("People tend to leave a game, or take help, when they are losing. If those games were all losses, the ratings would be %.0f Elo lower on average.", fall)}, nil
}
