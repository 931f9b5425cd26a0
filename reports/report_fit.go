package reports

import (
	"fmt"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay"
)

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
	verdict := "It does not show that either is the stronger."
	if r.Caveat == "" && r.EloLow > 0 {
		verdict = "The whole interval is above zero, so " + r.New.Name + " is the stronger."
	} else if r.Caveat == "" && r.EloHigh < 0 {
		verdict = "The whole interval is below zero, so " + r.New.Name + " is the weaker."
	}
	section.Add(page.Text(fmt.Sprintf("%s played %s, each opening with both colours. %s", r.New.Name, r.Old.Name, verdict)))
	section.Warn(r.Warnings)
	section.Add(matchFacts(r), pairCountsFigure(r.Pairs))
	return section
}
