package reports

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/strategy"
	"alquerque/reports/internal/summary"
	"alquerque/selfplay"
)

func (n *reportNumbers) page(title string) page.Page {
	sections := []page.Section{n.opening(), n.comparison()}
	if s := n.Summary; s != nil {
		sections = slices.Concat(sections, []page.Section{s.Results(), s.Course(), s.QuietRule()}, n.Strategy.Sections())
	}
	sections = append(sections, fitSection(n.Fit), checkingMatchSection(n.Match), n.sources())
	return page.Page{Kind: reportKind, Title: cmp.Or(title, "Alquerque strategy report"), Subtitle: prose.Fill("subtitle", n), Sections: sections}
}

func (n *reportNumbers) opening() (section page.Section) {
	section.Warn(n.Warnings)
	if n.Summary == nil {
		return section
	}
	section.Title = "Findings"
	if len(n.Findings) == 0 {
		section.Add(page.Text("These games are too few, or too alike, to support any finding."))
	} else {
		section.Add(page.Findings(n.Findings), prose.Note("findings", nil))
	}
	section.Add(n.Summary.Facts())
	return section
}

func (n *reportNumbers) comparison() page.Section {
	section := page.Section{Title: "Side by side"}
	if len(n.Datasets) < 2 {
		return section
	}
	var all []*summary.Summary
	var names []string
	var advice [][]strategy.Advice
	for _, d := range n.Datasets {
		all = append(all, d.Summary)
		names, advice = append(names, d.Name), append(advice, d.Advice)
	}
	section.Add(summary.Compare(names, all)...)
	section.Add(strategy.CompareAdvice(names, advice)...)
	if n.Summary != nil {
		section.Add(page.Note("The other sections pool these datasets."))
	}
	return section
}

func (n *reportNumbers) sources() page.Section {
	table := page.Table{Head: []string{"Dataset", "Bots", "Openings", "Games", "Quiet limit"}, TextColumns: 3}
	for _, d := range n.Datasets {
		var bots []string
		for _, b := range d.Settings.Bots {
			if b.Name == b.Spec {
				bots = append(bots, b.Spec)
			} else {
				bots = append(bots, b.Name+" = "+b.Spec)
			}
		}
		origin := d.Name + "\n" + d.Settings.Kind
		if len(bots) > 0 {
			origin += fmt.Sprintf(", seed %d", d.Settings.Seed)
		}
		table.Add(origin, cmp.Or(strings.Join(bots, "; "), "–"), cmp.Or(d.Settings.Openings, "–"),
			format.Count(d.Games), fmt.Sprint(d.Settings.Rules.Limit()))
	}
	section := page.Section{Title: "Sources and methods"}
	section.Add(table, prose.Text("methods", nil))
	if n.Strategy != nil {
		section.Add(n.Strategy.Methods()...)
	}
	return section
}

//go:embed prose.tmpl
var proseFiles embed.FS

var prose = page.MustParseProse(proseFiles, "prose.tmpl")

func fitSection(r *fit.Result) page.Section {
	section := page.Section{Title: "Fitted weights"}
	if r == nil {
		return section
	}
	section.Add(prose.Text("fit", r))
	if r.Network {
		section.Add(page.Note("A learned network adds to these weights, so they are only a part of the evaluation."))
	}
	table := page.Table{Head: []string{"Feature", "One unit is", "Pieces"}, TextColumns: 2}
	for _, term := range r.Terms {
		worth := format.Signed(term.Worth, 2)
		if term.Error > 0 {
			worth += fmt.Sprintf("\n± %.2f", term.Error)
		}
		table.Add(term.Feature.String(), term.Feature.Meaning(), worth)
	}
	section.Add(page.Row{fitWeightsFigure(r.Terms), fitCalibrationFigure(r.Calibration)},
		page.Details{Summary: "What the features mean", Blocks: []page.Block{table}})
	return section
}

func fitWeightsFigure(terms []fit.Term) page.Figure {
	var names []string
	var dots chart.Dots
	for _, term := range terms {
		if term.Feature != eval.Material {
			dots.Points = append(dots.Points, chart.Point{X: float64(len(names)), Y: term.Worth, Low: term.Worth - term.Error, High: term.Worth + term.Error})
			names = append(names, term.Feature.String())
		}
	}
	return page.Figure{Name: "weights",
		Caption: "With 95% intervals. Material is the unit. Features overlap, so each weight holds only with the others beside it.", Chart: chart.Chart{
			Title: "What each feature is worth", Sideways: true,
			X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Weight (pieces)"}, Layers: []chart.Layer{chart.Rule{}, dots},
		}}
}

func fitCalibrationFigure(bins []fit.Bin) page.Figure {
	const name = "Held-out positions"
	var points []chart.Point
	for _, bin := range bins {
		points = append(points, chart.Point{X: bin.Predicted, Y: bin.Observed})
	}
	return page.Figure{Name: "calibration",
		Caption: "Positions are grouped by the score that the weights predict for the side to move.", Chart: chart.Chart{
			Title: "Calibration of the fit",
			X:     chart.Axis{Label: "Predicted score", Scale: chart.Percent, Max: 1},
			Y:     chart.Axis{Label: "Observed score", Scale: chart.Percent, Max: 1},
			Layers: []chart.Layer{
				chart.Line{Name: "Perfect", Colour: chart.Grey, Dashed: true, Points: []chart.Point{{}, {X: 1, Y: 1}}},
				chart.Line{Name: name, Points: points}, chart.Dots{Name: name, Points: points},
			},
		}}
}

func checkingMatchSection(r *selfplay.MatchResult) page.Section {
	section := page.Section{Title: "The checking match"}
	if r == nil {
		return section
	}
	section.Add(prose.Text("checking match", r))
	section.Warn(r.Warnings)
	section.Add(matchFacts(r), pairCountsFigure(r.Pairs))
	return section
}
