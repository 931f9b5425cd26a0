// Package scaling plays bots at a series of budgets, rates them on one scale, and
// measures what each budget costs. Package reports shows the result.
package scaling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/cputime"
	"alquerque/internal/outdir"
	"alquerque/internal/progress"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
	"alquerque/stats"
)

// Options says how to play. The zero value takes about a minute on two cores.
type Options struct {
	// From and To are the costs of a move that the budgets are chosen to span. Zero
	// leaves one to suit the bots.
	From, To time.Duration
	// Budgets, if set, holds a rising list for each bot, and then no timing decides a game.
	Budgets [][]string
	// Games is the number for each pairing. Zero suits it to the costs.
	Games int64
	// Book, Rules, Seed and Runner are as in [selfplay.MatchOptions]. Whatever the
	// runner, the costs are measured on this machine.
	Book   *openings.Book
	Rules  game.Rules
	Seed   uint64
	Runner selfplay.Runner
	// Tables, if set, hold the positions in which mistakes are counted, on so many Workers.
	Tables   *solver.Tables
	Workers  int
	Progress progress.Func
}

// Result holds a curve for each bot, and what can be read from them.
type Result struct {
	// Points goes bot by bot, each from its smallest budget.
	Points []Point `json:"points"`
	// Comparisons sets the first bot against each of the others.
	Comparisons []Comparison `json:"comparisons"`
	Returns     []Returns    `json:"returns"`
	Games       int64        `json:"games"`
	// StoredGames is how many of Games were read from the folder, and not played now.
	StoredGames int64 `json:"-"`
	// ProvedPieces is the most pieces of a position in which mistakes were counted.
	ProvedPieces int `json:"proved_pieces"`
	// ProcessorTime is false if the costs are time on the clock.
	ProcessorTime bool               `json:"processor_time"`
	Failures      []selfplay.Failure `json:"failures"`
	Warnings      []string           `json:"warnings"`
	Settings      datasets.Settings  `json:"settings"`
}

// Point is a bot at one budget.
type Point struct {
	Bot string `json:"bot"`
	// Player is its name in the games.
	Player string `json:"player"`
	// Budget is the value of the key Limit. A movetime is in milliseconds.
	Limit  string  `json:"limit"`
	Budget float64 `json:"budget"`
	Cost
	// Elo is measured from the mean of all points. If there is a Caveat, EloError cannot be trusted.
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_err95"`
	Caveat   string  `json:"caveat,omitempty"`
	// The rest describes its games, which were against points of about its own cost. Forfeits count nowhere.
	Games      int64       `json:"games"`
	Draws      stats.Share `json:"draws"`
	Plies      float64     `json:"mean_plies"`
	PliesError float64     `json:"mean_plies_err95"`
	// Mistakes is per 100 of its Decisions, as package grade counts them.
	Mistakes  stats.Share `json:"mistakes_per_100"`
	Decisions int64       `json:"decisions"`
}

// The most bots that a plot can tell apart.
const mostBots = 6

// Run does the job in dir. The same call again resumes, and more Games add games.
func Run(ctx context.Context, dir string, bots []bot.Spec, options Options) (*Result, error) {
	if err := options.check(len(bots)); err != nil {
		return nil, err
	}
	lock, err := outdir.Kind{Name: "a run of scaling", Marker: planFile}.Claim(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	p, err := openPlan(ctx, dir, bot.Distinct(bots...), options)
	if err != nil {
		return nil, err
	}
	played, err := selfplay.Tournament(ctx, p.players, selfplay.TournamentOptions{
		Games: cmp.Or(options.Games, p.Games), Reach: p.reach(), Book: options.Book, Rules: options.Rules, Seed: options.Seed,
		Runner: options.Runner, Dir: GamesDir(dir), Progress: options.Progress.Stage("games"),
	})
	if err != nil {
		return nil, err
	}
	games, err := datasets.Open(GamesDir(dir))
	if err != nil {
		return nil, err
	}
	r := &Result{Games: int64(games.Len()), ProvedPieces: options.Tables.Pieces(), ProcessorTime: cputime.Measured,
		Failures: played.Failures, Warnings: played.Warnings, Settings: played.Settings}
	r.StoredGames = r.Games - (played.Games - played.StoredGames)
	return r, r.measure(ctx, p, games, played.Ratings, options)
}

// GamesDir returns the dataset of the run in dir.
func GamesDir(dir string) string { return filepath.Join(dir, "games") }

func (o Options) check(bots int) error {
	switch {
	case bots < 1 || bots > mostBots:
		return fmt.Errorf("scaling takes 1 to %d bots, not %d", mostBots, bots)
	case o.Budgets != nil && len(o.Budgets) != bots:
		return fmt.Errorf("each bot needs a list of budgets: there are %d for %d", len(o.Budgets), bots)
	case o.From < 0 || o.To < 0 || o.To > 0 && o.To < 2*cmp.Or(o.From, defaultFrom):
		return errors.New("the dearest move must cost at least twice as much as the cheapest")
	}
	return nil
}

// Curves returns the points of each bot.
func (r *Result) Curves() (curves [][]Point) {
	for i, p := range r.Points {
		if i == 0 || p.Bot != r.Points[i-1].Bot {
			curves = append(curves, nil)
		}
		curves[len(curves)-1] = append(curves[len(curves)-1], p)
	}
	return curves
}
