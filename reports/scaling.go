package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/scaling"
	"alquerque/internal/view"
)

// Scaling shows what each bot's budgets buy, and which bot is the stronger at equal cost.
func Scaling(r *scaling.Result) view.View {
	var names []string
	for _, c := range r.Curves() {
		names = append(names, c[0].Bot)
	}
	findings := scalingFindings(r)
	answer := view.Section{Blocks: []view.Block{view.Only(view.OnPage, view.Row{strengthFigure(r), findings}),
		view.Only(view.OffPage, view.List(findings.Sentences()))}}
	play := view.Section{Title: "How the games change", Blocks: []view.Block{playFigures(r)}}
	budgets := view.Section{Title: "Every budget", Blocks: []view.Block{budgetsTable(r), view.Only(view.OnPage, view.Details{Summary: "Sources and methods",
		Blocks: append([]view.Block{prose.Text("scaling method", r)}, contestSettingsSection(r.Settings).Blocks...)})}}
	return view.View{
		Data: r, Kind: view.ScalingPage, Title: "Strength for the time spent", Warnings: r.Warnings,
		Subtitle: fmt.Sprintf("%s at %d budgets in all, in %s", strings.Join(names, " and "), len(r.Points), format.Plural(r.Games, "game")),
		Sections: []view.Section{answer, play.PageOnly(), budgets, failuresSection(r.Failures)},
	}
}

// scalingSection is what a report says of a scaling, besides its first screen.
func scalingSection(r *scaling.Result) view.Section {
	section := view.Section{Title: "What more time buys"}
	if r != nil {
		section.Add(scalingFindings(r)[len(r.Comparisons):], prose.Note("small scaling", r),
			view.Details{Summary: "Every budget", Blocks: []view.Block{budgetsTable(r)}}, view.Method{prose.Text("scaling method", r)})
	}
	return section
}

// twoDigits writes a cost or a ratio no more exactly than timings allow.
func twoDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// budgetText writes a point's budget as a bot's spec takes it.
func budgetText(p scaling.Point) string { return p.Player[len(p.Bot)+1:] }

func budgetsTable(r *scaling.Result) view.Table {
	table := view.Table{TextColumns: 2, Head: []string{"bot", "budget", "ms a move", "Elo", "games", "mistakes per 100", "drawn", "plies"}}
	for _, p := range r.Points {
		elo, mistakes := format.Signed(p.Elo, 0), "-"
		if p.Caveat == "" {
			elo += fmt.Sprintf("\n± %.0f", p.EloError)
		}
		if p.Decisions > 0 {
			mistakes = fmt.Sprintf("%.2f", p.Mistakes.Value)
		}
		table.Add(p.Bot, budgetText(p), twoDigits(p.Milliseconds), elo, format.Count(p.Games), mistakes, format.Percent(p.Draws.Value), fmt.Sprintf("%.1f", p.Plies))
	}
	return table
}

// costChart draws a curve for each bot against the cost of a move.
func costChart(r *scaling.Result, title string, y chart.Axis, figure func(scaling.Point) (value, low, high float64)) chart.Chart {
	c := chart.Chart{Title: title, X: chart.Axis{Label: "Processor time a move (ms)", Scale: chart.Log}, Y: y}
	if !r.ProcessorTime {
		c.X.Label = "Time a move (ms)"
	}
	for i, curve := range r.Curves() {
		var points []chart.Point
		for _, p := range curve {
			value, low, high := figure(p)
			points = append(points, chart.Point{X: p.Milliseconds, Y: value, Low: low, High: high})
		}
		c.Layers = append(c.Layers, chart.Curve{Name: curve[0].Bot, Points: points, Dashed: i%2 == 1})
	}
	return c
}

func strengthFigure(r *scaling.Result) view.Figure {
	return view.Figure{Name: "strength-by-cost", Caption: "A dot is one budget. Higher is stronger: a bot that is 100 Elo ahead scores 64%. Bands are 95% intervals.",
		Chart: costChart(r, "Strength for the time spent", chart.Axis{Label: "Elo"}, func(p scaling.Point) (value, low, high float64) {
			if p.Caveat != "" {
				return p.Elo, p.Elo, p.Elo
			}
			return p.Elo, p.Elo - p.EloError, p.Elo + p.EloError
		})}
}

// playFigures plots mistakes, draws and lengths against cost.
func playFigures(r *scaling.Result) (figures view.Row) {
	if slices.ContainsFunc(r.Points, func(p scaling.Point) bool { return p.Decisions > 0 }) {
		figures = append(figures, view.Figure{Name: "mistakes-by-cost", Caption: prose.Fill("scaling mistakes", r),
			Chart: costChart(r, "Mistakes in proved positions", chart.Axis{Label: "Mistakes per 100 choices"}, func(p scaling.Point) (value, low, high float64) {
				if p.Decisions == 0 {
					return math.NaN(), 0, 0
				}
				return p.Mistakes.Value, p.Mistakes.Low, p.Mistakes.High
			})})
	}
	const opponents = "Against opponents that spend about as much."
	return append(figures,
		view.Figure{Name: "draws-by-cost", Caption: opponents,
			Chart: costChart(r, "Draw frequency", chart.Axis{Label: "Games drawn", Scale: chart.Percent}, func(p scaling.Point) (value, low, high float64) {
				return p.Draws.Value, p.Draws.Low, p.Draws.High
			})},
		view.Figure{Name: "length-by-cost", Caption: opponents + " A ply is one side’s move.",
			Chart: costChart(r, "Game length", chart.Axis{Label: "Mean length (plies)"}, func(p scaling.Point) (value, low, high float64) {
				return p.Plies, p.Plies - p.PliesError, p.Plies + p.PliesError
			})})
}
