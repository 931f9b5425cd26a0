package main

import (
	"context"
	"encoding/json"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"alquerque/datasets"
	"alquerque/eval/fit"
	"alquerque/internal/view"
	"alquerque/reports"
	"alquerque/selfplay"
)

type reportFlags struct {
	games           gameFlags
	people          peopleFlags
	out, fit, match string
	openingGames    []string
	proofs          reportProofFlags
	options         reports.Options
	cache           cacheFlags
}

func init() {
	flags := reportFlags{proofs: reportProofFlags{nodes: 100_000_000}}
	command := &cobra.Command{
		Use:   "report DATASET... --out DIR",
		Short: "Write a report on games: results, plots and how to play",
		Long: `Write DIR/index.html, a page that opens offline, with its numbers in
DIR/report.json and its plots as PNG and SVG in DIR/plots. It opens with how to
play: the proved first moves, defences and traps. Then it says who won, and what the
games teach: openings, what each point is worth, the usual advice tested, which
leads win, why games are drawn, instructive games and puzzles.

True values come from the opening book, endgame tables and proofs. --solve-nodes
limits the proofs, so the same games and tables give the same page. --solve-time
limits them by the clock instead, and caches what they prove for the next run.
Larger tables ("tables build --pieces 8") make proofs far quicker.

If people played levels, it also says which level suits which players.

Several datasets are shown side by side. They are also pooled, unless their rules
differ. DIR must be new, empty or an earlier report.`,
		Example: `  alquerque report games --out report
  alquerque report games --tables tables --solve-time 2m --title "How to win at Alquerque"
  alquerque report games --opening-games from-start
  alquerque report site-games --ladder ladder --by date --anonymize
  alquerque report v1-games v2-games --out versions
  alquerque report games --fit weights.fit.json --match check --out report`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command.Context(), args) },
	}
	command.Flags().StringVar(&flags.out, "out", "report", "the report's folder `DIR`")
	command.Flags().StringVar(&flags.options.Title, "title", "", "the page's title `TEXT`")
	command.Flags().StringVar(&flags.fit, "fit", "", "add the weights and calibration in `FILE`, the .fit.json that fit writes")
	command.Flags().StringVar(&flags.match, "match", "", "add the match that checked the fit; `DIR` is its --out")
	command.Flags().StringArrayVar(&flags.openingGames, "opening-games", nil,
		"make the table of openings from `DATASET` alone, such as one of selfplay --from-start; may be repeated")
	flags.proofs.addTo(command)
	flags.cache.addTo(command)
	flags.games.addTo(command)
	flags.people.addTo(command)
	addWorkersFlag(command, &flags.options.Workers)
	addJSONFlag(command)
	register(jobReport, command)
}

func (f *reportFlags) run(ctx context.Context, dirs []string) (err error) {
	// Most of the heap is buffers without pointers, so collecting sooner costs little.
	debug.SetGCPercent(50)
	set := make(datasets.Set, len(dirs))
	for i, dir := range dirs {
		if set[i], err = datasets.Open(dir); err != nil {
			return err
		}
	}
	if f.openingGames != nil {
		if f.options.OpeningGames, err = datasets.OpenAll(f.openingGames...); err != nil {
			return err
		}
	}
	all, err := f.games.hide(ctx, slices.Concat(set, f.options.OpeningGames))
	if err != nil {
		return err
	}
	f.options.OpeningGames = all[len(set):]
	if set, err = f.games.choose(ctx, all[:len(set)]); err != nil {
		return err
	}
	f.options.By = f.people.by
	if f.options.Ladder, err = f.people.openLadder(); err != nil {
		return err
	}
	if f.match != "" {
		if f.options.Match, err = reports.LoadMatch(f.match); err != nil {
			return err
		}
		if f.games.anonymize {
			f.options.Match = figuresOf(f.options.Match)
		}
	}
	if f.fit != "" {
		if f.options.Fit, err = fit.LoadResult(f.fit); err != nil {
			return err
		}
		if f.games.anonymize {
			f.options.Fit.Warnings = nil // They name players.
		}
	}
	f.options.SolveNodes, f.options.SolveTime = f.proofs.budget()
	if f.options.Tables, err = f.proofs.loadTables(ctx, set[0].Settings.Rules); err != nil {
		return err
	}
	if f.options.SolveTime > 0 {
		if f.options.Cache, err = f.cache.open(set[0].Settings.Rules); err != nil {
			return err
		}
	} else if f.cache.path != "" {
		notef("%s is used only with --solve-time: what it holds would change the page.", f.cache.path)
	}
	f.options.Progress = bar.report
	result, err := reports.Write(ctx, f.out, set, f.options)
	if err != nil {
		return err
	}
	if advice := tablesAdvice(f.options.Tables, f.proofs.tables.dir); advice != "" && (f.options.SolveTime > 0 || f.options.SolveNodes > 0) {
		notef("%s", advice)
	}
	numbers, err := os.ReadFile(result.Numbers)
	if err != nil {
		return err
	}
	v := view.Of(json.RawMessage(numbers), view.List(result.Findings), view.Text("report: "+result.Page))
	v.Warnings = result.Warnings
	return show(v)
}

// figuresOf returns a match without its texts, in which specs and engines' output name paths.
func figuresOf(m *selfplay.MatchResult) *selfplay.MatchResult {
	figures := &selfplay.MatchResult{
		New: datasets.Bot{Name: "new", Weights: m.New.Weights}, Old: datasets.Bot{Name: "old", Weights: m.Old.Weights},
		Games: m.Games, Outcomes: m.Outcomes, Pairs: m.Pairs, Estimate: m.Estimate, SameGames: m.SameGames, OpeningUse: m.OpeningUse,
		SPRT: m.SPRT, Verdict: m.Verdict, LLR: m.LLR, Obstacle: m.Obstacle, Settings: datasets.Settings{Kind: m.Settings.Kind, Rules: m.Settings.Rules},
	}
	if len(m.Warnings)+len(m.Failures) > 0 {
		figures.Warnings = []string{"This match has warnings or failures, which only its own report shows."}
	}
	return figures
}
