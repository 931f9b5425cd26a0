package reports

import (
	"fmt"
	"math"
	"slices"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
)

func fitSection(r *fit.Result) view.Section {
	section := view.Section{Title: "Fitted weights"}
	if r == nil {
		return section
	}
	section.Add(prose.Text("fit", r))
	if r.Network {
		section.Add(view.Note("A learned network adds to these weights, so they are only a part of the evaluation."))
	}
	table := view.Table{Head: []string{"Feature", "One unit is", "Pieces"}, TextColumns: 2}
	terms := allTerms(r)
	for _, term := range terms {
		table.Add(term.Name, term.Meaning, worthText(term))
	}
	if others := slices.DeleteFunc(terms, isMaterial); len(others) > 0 {
		section.Add(fitWeightsFigure(others))
	}
	section.Add(view.Details{Summary: "What the features mean", Blocks: []view.Block{table}},
		view.Method{prose.Text("fit method", r), fitCalibrationFigure(r.Calibration)})
	return section
}

// allTerms lists the user's features first, and then ours in the same form.
func allTerms(r *fit.Result) []fit.CustomTerm {
	terms := slices.Clone(r.CustomTerms)
	for _, t := range r.Terms {
		terms = append(terms, fit.CustomTerm{Name: t.Feature.String(), Meaning: t.Feature.Meaning(), Worth: t.Worth, Error: t.Error})
	}
	return terms
}

func isMaterial(term fit.CustomTerm) bool { return term.Name == eval.Material.String() }

// worthText has more than two decimals where the interval would otherwise read as zero.
func worthText(term fit.CustomTerm) string {
	if term.Error <= 0 {
		return format.Signed(term.Worth, 2)
	}
	decimals := max(2, int(math.Ceil(-math.Log10(2*term.Error))))
	return fmt.Sprintf("%s\n± %.*f", format.Signed(term.Worth, decimals), decimals, term.Error)
}

func fitWeightsFigure(terms []fit.CustomTerm) view.Figure {
	var names []string
	var dots chart.Dots
	for i, term := range terms {
		dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: term.Worth, Low: term.Worth - term.Error, High: term.Worth + term.Error})
		names = append(names, term.Name)
	}
	return view.Figure{Name: "weights",
		Caption: "The bars are 95% intervals. Features overlap, so each weight holds only with the others beside it.", Chart: chart.Chart{
			Title: "What each feature is worth", Sideways: true,
			X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Weight (pieces)"}, Layers: []chart.Layer{chart.Rule{}, dots},
		}}
}

func fitCalibrationFigure(bins []fit.Bin) view.Figure {
	const name = "Held-out positions"
	var points []chart.Point
	for _, bin := range bins {
		points = append(points, chart.Point{X: bin.Predicted, Y: bin.Observed})
	}
	return view.Figure{Name: "calibration",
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
