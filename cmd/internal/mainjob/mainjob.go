// Package mainjob chains the stages of the run command: self-play, a fit, a match
// that checks the fit, a small scaling of the players, and a report.
package mainjob

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/scaling"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// Options says how to run the job.
type Options struct {
	Games int64
	Seed  uint64
	Rules game.Rules
	// Book is for the self-play, and may be nil. The match always generates its own.
	Book   *openings.Book
	Runner selfplay.Runner
	// Tables, SolveNodes and SolveTime are for the report.
	Tables     *solver.Tables
	SolveNodes int64
	SolveTime  time.Duration
	Workers    int
	Progress   progress.Func
}

// Result is what each stage found. Fit and Match are nil if the games were too
// few for a fit; the weights are then the plain ones.
type Result struct {
	SelfPlay selfplay.Summary      `json:"selfplay"`
	Fit      *fit.Result           `json:"fit,omitempty"`
	Match    *selfplay.MatchResult `json:"match,omitempty"`
	Scaling  *scaling.Result       `json:"scaling"`
	// Dataset, FromStart, Weights and Report are paths.
	Dataset   string   `json:"dataset"`
	FromStart string   `json:"from_start"`
	Weights   string   `json:"weights"`
	Report    string   `json:"report"`
	Warnings  []string `json:"warnings"`
}

// The players know only material, so that the job shows learning from nothing. At
// these budgets both win games, and draws occur.
var players = [...]string{"mcts:iterations=150,weights=plain,name=mcts", "alphabeta:nodes=2000,weights=plain,name=alphabeta"}

// budgets are the players' own and four more. They are fixed so that no game depends on a timing.
var budgets = [][]string{{"5", "15", "50", "150", "500"}, {"60", "200", "600", "2000", "6000"}}

const (
	checker        = "alphabeta:nodes=1000,weights=plain"
	mostMatchGames = 2000
	// One game from the start position is played for so many of the others.
	gamesPerStartGame = 8
	// Each pairing of the scaling plays one game for so many of self-play, within bounds.
	// By default that is 64 games; fewer than 60 give no intervals.
	gamesPerScalingGame, fewestScalingGames, mostScalingGames = 125, 4, 400
)

// Run does the job in dir. Games that are there already are not played again.
func Run(ctx context.Context, dir string, options Options) (*Result, error) {
	r := &Result{Dataset: filepath.Join(dir, "games"), Weights: filepath.Join(dir, "weights.json"), Warnings: []string{}}
	r.FromStart = filepath.Join(dir, "from-start")
	reportDir := filepath.Join(dir, "report")
	if err := errors.Join(fit.CheckPath(r.Weights), view.CheckFolder(reportDir, view.ReportPage)); err != nil {
		return nil, err
	}
	if err := r.play(ctx, dir, options); err != nil {
		return nil, err
	}
	games, err := datasets.OpenAll(r.Dataset)
	if err != nil {
		return nil, err
	}
	if err := r.learn(ctx, games, options); err != nil {
		return nil, err
	}
	if r.Fit != nil {
		if r.Match, err = check(ctx, r.Fit.Weights, options); err != nil {
			return nil, err
		}
	}
	fromStart, err := datasets.OpenAll(r.FromStart)
	if err != nil {
		return nil, err
	}
	written, err := reports.Write(ctx, reportDir, games, reports.Options{
		OpeningGames: fromStart, Fit: r.Fit, Match: r.Match, Scaling: r.Scaling,
		Tables: options.Tables, SolveNodes: options.SolveNodes, SolveTime: options.SolveTime, Workers: options.Workers, Progress: options.Progress,
	})
	r.Report, r.Warnings = written.Page, append(r.Warnings, written.Warnings...)
	return r, err
}

func (r *Result) play(ctx context.Context, dir string, o Options) (err error) {
	bots := make([]bot.Spec, len(players))
	for i, text := range players {
		if bots[i], err = bot.Parse(text); err != nil {
			return err
		}
	}
	if _, err := selfplay.Generate(ctx, r.Dataset, selfplay.Options{
		Bots: bots, Games: o.Games, Seed: o.Seed, Rules: o.Rules, Book: o.Book, Runner: o.Runner,
		Progress: o.Progress,
	}); err != nil {
		return err
	}
	// These only show how the bots open. They stay out of the fit, whose games are more varied.
	if _, err := selfplay.Generate(ctx, r.FromStart, selfplay.Options{
		Bots: bots, Games: 2 * max(1, o.Games/gamesPerStartGame/2), Seed: o.Seed, Rules: o.Rules, FromStart: true, Runner: o.Runner,
		Progress: o.Progress.Stage("self-play from the start"),
	}); err != nil {
		return err
	}
	if r.SelfPlay, err = selfplay.Summarize(ctx, r.Dataset); err != nil {
		return err
	}
	r.Scaling, err = scaling.Run(ctx, filepath.Join(dir, "scaling"), bots, scaling.Options{
		Budgets: budgets, Games: min(max(o.Games/gamesPerScalingGame, fewestScalingGames), mostScalingGames),
		Rules: o.Rules, Seed: o.Seed, Runner: o.Runner, Tables: o.Tables, Workers: o.Workers, Progress: o.Progress,
	})
	return err
}

func (r *Result) learn(ctx context.Context, games datasets.Set, o Options) (err error) {
	var kept string
	r.Fit, err = fit.Games(ctx, games, fit.Options{Seed: o.Seed, Workers: o.Workers, Progress: o.Progress})
	if errors.Is(err, fit.ErrTooLittleData) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("No weights were fitted (%v).", err))
		if _, err = os.Stat(r.Weights); err != nil {
			err = eval.Plain().Save(r.Weights)
		}
	} else if err == nil {
		kept, err = r.Fit.Store(r.Weights)
	}
	if kept != "" {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The earlier weights are kept as %s.", kept))
	}
	return err
}

// check plays the fitted weights against the plain ones, on openings from the test pool.
func check(ctx context.Context, weights *eval.Weights, o Options) (*selfplay.MatchResult, error) {
	plain, err := bot.Parse(checker + ",name=plain")
	if err != nil {
		return nil, err
	}
	fitted, err := bot.Parse(checker + ",name=fitted")
	if err == nil {
		fitted, err = fitted.WithWeights(weights)
	}
	if err != nil {
		return nil, err
	}
	games := min(o.Games, mostMatchGames)
	return selfplay.Match(ctx, fitted, plain, selfplay.MatchOptions{
		Games: games, Rules: o.Rules, Seed: o.Seed, Runner: o.Runner, Progress: o.Progress,
	})
}
