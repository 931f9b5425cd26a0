package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/summary"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay/sweep"
)

// Sweep reads a sweep's games, and shows results, length and draws for each of its values.
func Sweep(ctx context.Context, swept sweep.Result) (view.View, error) {
	numbers := sweepNumbers{Header: view.HeaderOf(view.SweepPage), Setting: swept.Setting}
	for _, p := range swept.Points {
		point, err := measureSweepPoint(ctx, p)
		if err != nil {
			return view.View{}, err
		}
		numbers.Points = append(numbers.Points, point)
	}
	return numbers.view(), nil
}

// CheckSweepFolder keeps a sweep from replacing another page, or the report on another setting.
func CheckSweepFolder(dir, setting string) error {
	if err := view.CheckFolder(dir, view.SweepPage); err != nil {
		return err
	}
	var earlier struct{ Setting string }
	text, _ := os.ReadFile(filepath.Join(dir, view.NumbersFile))
	if json.Unmarshal(text, &earlier) == nil && !strings.EqualFold(earlier.Setting, setting) {
		return fmt.Errorf("%s holds a sweep of %s: choose another folder", filepath.Dir(dir), earlier.Setting)
	}
	return nil
}

func measureSweepPoint(ctx context.Context, swept sweep.Point) (sweepPoint, error) {
	d, err := datasets.Open(swept.Dataset)
	if err != nil {
		return sweepPoint{}, err
	}
	reused, err := tally.FindReused(ctx, datasets.Set{d})
	if err != nil {
		return sweepPoint{}, err
	}
	ledger := tally.NewLedger(d.Len(), reused)
	collector := summary.NewCollector(d.Settings.Rules)
	if err := tally.EachPair(ctx, d, func(games []*datasets.Game) { collector.Add(ledger.Enter(games)) }); err != nil {
		return sweepPoint{}, err
	}
	s, subject := collector.Summary(), d.Settings.Bots[swept.Subject].Name
	point := sweepPoint{
		Value: swept.Value, Dataset: filepath.Base(swept.Dataset), Games: s.Games, Bot: subject, Opponent: d.Settings.Bots[1-swept.Subject].Name,
		Plies: s.Lengths.Mean, QuietDraws: s.Quiet.Drawn, Warnings: s.Warnings(),
	}
	for _, p := range s.Players {
		if p.Name == subject {
			point.Record = p.Overall
		}
	}
	return point, nil
}

type sweepNumbers struct {
	view.Header
	Setting string       `json:"setting"`
	Points  []sweepPoint `json:"points"`
}

// sweepPoint holds the figures of one value. The record is Bot's.
type sweepPoint struct {
	Value    string `json:"value"`
	Dataset  string `json:"dataset"`
	Games    int    `json:"games"`
	Bot      string `json:"bot"`
	Opponent string `json:"opponent"`
	tally.Record
	Plies      tally.Estimate `json:"mean_plies"`
	QuietDraws tally.Estimate `json:"quiet_limit_draws"`
	Warnings   []string       `json:"warnings,omitempty"`
}

func (n sweepNumbers) warnings() (warnings []string) {
	for _, p := range n.Points {
		for _, warning := range p.Warnings {
			warnings = append(warnings, fmt.Sprintf("At %s: %s", p.Value, warning))
		}
	}
	return warnings
}

func (n sweepNumbers) table() view.Table {
	table := view.Table{Head: []string{n.Setting, "Games", "Won", "Drawn", "Lost", "Score", "Mean plies"}}
	for _, p := range n.Points {
		table.Add(p.Value, format.Count(p.Games), p.Win.Cell(), p.Draw.Cell(), p.Loss.Cell(), p.Score.Cell(), p.Plies.NumberCell())
	}
	return table
}

// axis returns the axis of the setting and each value's place on it.
func (n sweepNumbers) axis() (axis chart.Axis, places []float64) {
	axis = chart.Axis{Label: n.Setting, Scale: chart.Whole}
	if strings.EqualFold(n.Setting, sweep.QuietLimit) {
		axis.Label = "Quiet limit (steps)"
	}
	for _, p := range n.Points {
		place, err := strconv.ParseFloat(p.Value, 64)
		if duration, failure := time.ParseDuration(p.Value); err != nil && failure == nil {
			place, err, axis.Label = duration.Seconds()*1000, nil, n.Setting+" (ms)"
		}
		if err != nil {
			return n.categoryAxis()
		}
		places = append(places, place)
		if place != math.Round(place) {
			axis.Scale = chart.Linear
		}
	}
	if least := slices.Min(places); least > 0 && slices.Max(places) >= 30*least {
		axis.Scale = chart.Log
	}
	return axis, places
}

func (n sweepNumbers) categoryAxis() (axis chart.Axis, places []float64) {
	axis.Label = n.Setting
	for i, p := range n.Points {
		axis.Categories, places = append(axis.Categories, p.Value), append(places, float64(i))
	}
	return axis, places
}

// players names the bots. One that is named by its spec changes its name with the
// value, and is then called by its kind.
func (n sweepNumbers) players() (subject, opponent string) {
	first, last := n.Points[0], n.Points[len(n.Points)-1]
	steady := func(name, later string) string {
		if kind, _, _ := strings.Cut(name, ":"); name != later {
			return kind
		}
		return name
	}
	return steady(first.Bot, last.Bot), steady(first.Opponent, last.Opponent)
}

func (n sweepNumbers) view() view.View {
	axis, places := n.axis()
	curve := func(name string, colour chart.Colour, figure func(sweepPoint) tally.Estimate) []chart.Layer {
		var points []chart.Point
		for i, p := range n.Points {
			points = append(points, figure(p).At(places[i]))
		}
		slices.SortFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		layers := []chart.Layer{chart.Dots{Name: name, Colour: colour, Points: points}}
		if len(axis.Categories) == 0 {
			layers = append(layers, chart.Line{Name: name, Colour: colour, Points: points})
		}
		return layers
	}
	figure := func(name, title string, y chart.Axis, layers ...[]chart.Layer) view.Figure {
		return view.Figure{Name: name, Chart: chart.Chart{Title: title, X: axis, Y: y, Layers: slices.Concat(layers...)}}
	}
	subject, opponent := n.players()
	share := chart.Axis{Label: "Share of games", Scale: chart.Percent, Max: 1}
	var section view.Section
	section.Add(view.Only(view.OnPage, prose.Text("sweep", subject)), n.table(), view.Row{
		figure("win-rate", "Win rate", share,
			curve(subject+" wins", chart.Blue, func(p sweepPoint) tally.Estimate { return p.Win }),
			curve("its opponent wins", chart.Orange, func(p sweepPoint) tally.Estimate { return p.Loss })),
		figure("draws", "Draw frequency", share, curve("", chart.Ink, func(p sweepPoint) tally.Estimate { return p.Draw })),
		figure("length", "Game length", chart.Axis{Label: "Mean length (plies)"},
			curve("", chart.Green, func(p sweepPoint) tally.Estimate { return p.Plies })),
		figure("score", "Score of "+subject, chart.Axis{Label: "Score", Scale: chart.Percent, Max: 1},
			[]chart.Layer{chart.Rule{At: 0.5}}, curve("", chart.Blue, func(p sweepPoint) tally.Estimate { return p.Score })),
	})
	return view.View{Data: n, Versioned: true, Kind: view.SweepPage, Warnings: n.warnings(),
		Title: "Sweep of " + n.Setting, Subtitle: subject + " against " + opponent, Sections: []view.Section{section}}
}
