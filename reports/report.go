package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/scaling"
	"alquerque/internal/version"
	"alquerque/internal/view"
	"alquerque/reports/internal/strategy"
	"alquerque/reports/internal/summary"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay"
	"alquerque/selfplay/ladder"
	"alquerque/solver"
)

// Options says what a report holds besides its games. The zero value gives a
// report whose only proved values are those of the opening book.
type Options struct {
	// Title replaces the page's usual title.
	Title string
	// OpeningGames, if set, are the games that the table of openings is made from, such as
	// those of [selfplay.Options.FromStart]. They count in no other figure.
	OpeningGames datasets.Set
	// Ladder, if set, holds the levels that people played. Otherwise they are taken for [ladder.Shipped].
	Ladder *ladder.Result
	// By, if set, names a tag, and adds the results for each of its values.
	By string
	// Fit, if set, adds fitted weights and their calibration.
	Fit *fit.Result
	// Match, if set, adds the match that checked the fit.
	Match *selfplay.MatchResult
	// Scaling, if set, adds what the players gain from time, and what their moves cost.
	Scaling *scaling.Result
	// Tables, if set, gives the true values of endgames.
	Tables *solver.Tables
	// SolveNodes is about how many positions the proofs beyond the tables and the
	// opening book may look at. The same games and tables always give the same report.
	SolveNodes int64
	// SolveTime, if set, replaces SolveNodes. The report then depends on the machine.
	SolveTime time.Duration
	// Cache, if set, saves SolveTime the values that were proved before, and keeps new ones.
	Cache *solver.Cache
	// Workers is the number of threads that solve; zero means one for each core.
	Workers int
	// Progress, if set, is told how far each stage has come, one call at a time.
	Progress progress.Func
}

// Result is what a written report has to say in brief.
type Result struct {
	// Page and Numbers are the paths of index.html and report.json.
	Page, Numbers string
	// Findings are the advice that the games support, each with its figure.
	Findings []string
	// Warnings say what a reader must know about the games.
	Warnings []string
}

// Write reports on the games of one or more datasets, in the folder dir. It keeps
// only counts and samples of them, and a record of each person who played a level.
//
// Several datasets are shown side by side, and also pooled if they share their
// rules. If they do not, the result has a warning.
func Write(ctx context.Context, dir string, set datasets.Set, options Options) (Result, error) {
	if err := cmp.Or(checkReportable(set), view.CheckFolder(dir, view.ReportPage)); err != nil {
		return Result{}, err
	}
	numbers, err := gatherReport(ctx, set, options)
	if err != nil {
		return Result{}, err
	}
	return Result{
		Page: filepath.Join(dir, view.IndexFile), Numbers: filepath.Join(dir, view.NumbersFile),
		Findings: numbers.sentences(), Warnings: slices.Concat(numbers.Warnings, numbers.warnings()),
	}, numbers.view(options.Title).WriteFolder(dir)
}

func (n *reportNumbers) sentences() []string {
	return slices.Concat(peopleFindings(n.People), view.Findings(n.Findings).Sentences())
}

func checkReportable(set datasets.Set) error {
	if len(set) == 0 {
		return errors.New("a report needs a dataset")
	}
	for _, d := range set {
		if d.Len() == 0 {
			return fmt.Errorf("%s holds no games", d.Dir)
		}
	}
	return set.CheckDistinct()
}

// reportNumbers is the content of report.json, from which the page is made.
type reportNumbers struct {
	view.Header
	Program  string          `json:"program"`
	Warnings []string        `json:"warnings,omitempty"`
	Findings []view.Finding  `json:"findings,omitempty"`
	Datasets []reportDataset `json:"datasets"`
	// OpeningDatasets count only in the table of openings.
	OpeningDatasets []reportDataset `json:"opening_datasets,omitempty"`
	// Summary and Strategy are of all games together. They are missing if their rules differ.
	Summary  *summary.Summary      `json:"summary,omitempty"`
	Strategy *strategy.Strategy    `json:"strategy,omitempty"`
	Fit      *fit.Result           `json:"fit,omitempty"`
	Match    *selfplay.MatchResult `json:"match,omitempty"`
	Scaling  *scaling.Result       `json:"scaling,omitempty"`
	siteNumbers
}

type reportDataset struct {
	Name     string            `json:"name"`
	Games    int               `json:"games"`
	Settings datasets.Settings `json:"settings"`
	// Summary and Advice are missing if this is the only dataset.
	Summary *summary.Summary  `json:"summary,omitempty"`
	Advice  []strategy.Advice `json:"advice,omitempty"`
}

// reportPool collects games that may be counted together.
type reportPool struct {
	ledger   *tally.Ledger
	summary  *summary.Collector
	strategy *strategy.Collector
}

func newReportPool(set datasets.Set, reused tally.Reused, tables *solver.Tables) *reportPool {
	rules := set[0].Settings.Rules
	return &reportPool{tally.NewLedger(set.Len(), reused), summary.NewCollector(rules), strategy.NewCollector(rules, set.Len(), tables.Pieces())}
}

func (p *reportPool) add(pair tally.Pair) {
	p.summary.Add(pair)
	p.strategy.Add(pair)
}

func gatherReport(ctx context.Context, set datasets.Set, options Options) (*reportNumbers, error) {
	site, err := gatherSite(ctx, set, options)
	if err != nil {
		return nil, err
	}
	n := &reportNumbers{Header: view.HeaderOf(view.ReportPage), Program: version.String(), Fit: options.Fit, Match: options.Match,
		Scaling: options.Scaling, siteNumbers: site}
	set, n.Warnings = set.Unbiased()
	fit, match := options.Fit, options.Match
	if fit != nil && match != nil && fit.Hash != "" && fit.Hash != match.New.Weights && fit.Hash != match.Old.Weights {
		n.Warnings = append(n.Warnings,
			"Neither bot of the checking match is known to have played with the fitted weights, so it may say nothing about them.")
	}
	reused, err := tally.FindReused(ctx, set)
	if err != nil {
		return nil, err
	}
	var all *reportPool
	if sameRules(set) {
		if err := checkTables(options.Tables, set[0].Settings.Rules); err != nil {
			return nil, err
		}
		all = newReportPool(set, reused, options.Tables)
	} else {
		n.Warnings = append(n.Warnings, "These datasets were played under different quiet limits, so they are only compared, never pooled. "+
			"Report on one alone for its strategy part.")
	}
	if err := n.readOpenings(ctx, set, options.OpeningGames, all); err != nil {
		return nil, err
	}
	if err := n.read(ctx, set, reused, all, options); err != nil {
		return nil, err
	}
	if all == nil {
		return n, nil
	}
	return n, n.conclude(ctx, all, options)
}

func checkTables(tables *solver.Tables, rules game.Rules) error {
	duel := rules.Position(game.PointAt(0, 0).Set(), game.PointAt(4, 4).Set(), game.Black, 0)
	if value, _ := tables.Probe(duel); tables != nil && value == solver.Unknown {
		return fmt.Errorf("the endgame tables are not for the games' quiet limit of %d", rules.Limit())
	}
	return nil
}

func (n *reportNumbers) conclude(ctx context.Context, all *reportPool, options Options) (err error) {
	n.Summary, all.ledger = new(all.summary.Summary()), nil
	if n.Summary.Unfinished == n.Summary.Games {
		return errors.New("none of the games is finished, so there are no results to report")
	}
	n.Warnings = append(n.Warnings, n.Summary.Warnings()...)
	budget := strategy.Budget{Tables: options.Tables, Cache: options.Cache,
		Nodes: options.SolveNodes, Time: options.SolveTime, Workers: options.Workers, Progress: options.Progress}
	if n.Strategy, err = all.strategy.Solve(ctx, budget); err != nil {
		return err
	}
	n.Findings = n.Strategy.Findings()
	return nil
}

func (n *reportNumbers) readOpenings(ctx context.Context, set, openings datasets.Set, all *reportPool) error {
	if len(openings) == 0 {
		return nil
	}
	if err := checkReportable(openings); err != nil {
		return err
	}
	if !sameRules(slices.Concat(set, openings)) {
		return errors.New("the games for the table of openings need the same quiet limit as all the others")
	}
	reused, err := tally.FindReused(ctx, openings)
	if err != nil {
		return err
	}
	ledger := tally.NewLedger(openings.Len(), reused)
	for i, name := range datasetNames(openings) {
		d := openings[i]
		if err := tally.EachPair(ctx, d, func(games []*datasets.Game) { all.strategy.AddOpenings(ledger.Enter(games)) }); err != nil {
			return err
		}
		n.OpeningDatasets = append(n.OpeningDatasets, reportDataset{Name: name, Games: d.Len(), Settings: d.Settings})
	}
	return nil
}

// read passes every game to its dataset's own pool, and to all unless that is nil.
func (n *reportNumbers) read(ctx context.Context, set datasets.Set, reused tally.Reused, all *reportPool, options Options) error {
	done, total, names := int64(0), int64(set.Len()), datasetNames(set)
	for i, d := range set {
		var own *reportPool
		if len(set) > 1 {
			own = newReportPool(set[i:i+1], reused, nil)
		}
		aliases := versionedNames(set, i, names[i])
		err := tally.EachPair(ctx, d, func(games []*datasets.Game) {
			if own != nil {
				own.add(own.ledger.Enter(games))
			}
			if all != nil {
				pair := all.ledger.Enter(games) // under the names that FindReused saw
				for _, g := range games {
					g.Black, g.White = cmp.Or(aliases[g.Black], g.Black), cmp.Or(aliases[g.White], g.White)
				}
				all.add(pair)
			}
			done += int64(len(games))
			options.Progress.Report("reading games", done, total)
		})
		if err != nil {
			return err
		}
		entry := reportDataset{Name: names[i], Games: d.Len(), Settings: d.Settings}
		if own != nil {
			entry.Summary, entry.Advice = new(own.summary.Summary()), own.strategy.AdviceInPlay()
		}
		n.Datasets = append(n.Datasets, entry)
	}
	return nil
}

func sameRules(set datasets.Set) bool {
	return !slices.ContainsFunc(set, func(d *datasets.Dataset) bool { return d.Settings.Rules.Limit() != set[0].Settings.Rules.Limit() })
}
