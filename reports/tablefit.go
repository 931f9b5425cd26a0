package reports

import (
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"alquerque/eval/fit"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
)

//go:embed tablefit.tmpl
var tableFitFiles embed.FS

var tableFitProse = view.MustParseProse(tableFitFiles, "tablefit.tmpl")

// TableFit shows the weights that were fitted to a user's features, ready to paste.
func TableFit(r *fit.TableResult) view.View {
	weights := view.Section{Title: "Fitted weights"}
	weights.Add(tableFitProse.Text("rows", r), tableFitProse.Text("loss", r))
	figures := view.Row{}
	if figure, shown := tableWeightsFigure(r); shown {
		figures = append(figures, figure)
	}
	if r.HeldOut > 0 {
		figures = append(figures, fitCalibrationFigure(r.Calibration))
	}
	weights.Add(figures, tableTerms(r), tableFitProse.Note("method", r))
	use := view.Section{Title: "Ready to paste"}
	use.Add(view.Only(view.OffPage, view.Heading(use.Title+":"), view.Code(pastedWeights(r, " ", " "))),
		view.Only(view.OnPage, view.Code(pastedWeights(r, "\n  ", "\n"))), tableFitProse.Note("expected", r))
	return view.View{Data: r, Versioned: true, Kind: view.TableFitPage, Title: "Weights for your features", Warnings: r.Warnings,
		Subtitle: format.Plural(len(r.Terms), "feature") + " from " + filepath.Base(r.Table), Sections: []view.Section{weights, use}}
}

func tableTerms(r *fit.TableResult) view.Table {
	table := view.Table{Head: []string{"feature", "log-odds", "95%"}}
	if r.Unit != "" {
		table.Head = []string{"feature", "weight", "95%", "log-odds", "95%"}
	}
	terms := r.Terms
	if r.Intercept != nil {
		terms = append(slices.Clone(terms), *r.Intercept)
		terms[len(r.Terms)].Feature = "(intercept)"
	}
	for _, term := range terms {
		cells := append(withInterval(term.Weight, term.Error), withInterval(term.Coefficient, term.CoefficientError)...)
		switch {
		case term.LeftOut != "":
			cells = []string{"0", "left out", "0", "left out"}
		case term.Feature == r.Unit:
			cells[0], cells[1] = fmt.Sprintf("%+g", term.Weight), "unit"
		}
		table.Add(append([]string{term.Feature}, cells...)[:len(table.Head)]...)
	}
	return table
}

// withInterval gives the margin two digits, and the value as many decimals.
func withInterval(x, margin float64) []string {
	decimals := decimalsFor(margin, 2)
	return []string{fmt.Sprintf("%+.*f", decimals, x), fmt.Sprintf("±%.*f", decimals, margin)}
}

func decimalsFor(x float64, digits int) int {
	if x == 0 {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x)))))
}

// pastedWeights is a JSON object, which JavaScript and Python read too. A unit worth
// 100 or more asks for whole numbers, but a weight that is clearly not zero stays so.
func pastedWeights(r *fit.TableResult, between, last string) string {
	var entries []string
	for _, term := range r.Terms {
		weight, _ := strconv.ParseFloat(fmt.Sprintf("%.4g", term.Weight), 64)
		if size := math.Abs(term.Weight); r.UnitWorth >= 100 && (size >= 0.5 || size <= term.Error) {
			weight = math.Round(term.Weight)
		}
		if weight == 0 {
			weight = 0 // not minus zero
		}
		name, _ := json.Marshal(term.Feature) // Any string can be written.
		entries = append(entries, fmt.Sprintf("%s%s: %v", between, name, weight))
	}
	return "{" + strings.Join(entries, ",") + last + "}"
}

func tableWeightsFigure(r *fit.TableResult) (figure view.Figure, shown bool) {
	const mostShown = 60
	var names []string
	var dots chart.Dots
	for _, term := range r.Terms {
		if term.Feature != r.Unit && term.LeftOut == "" {
			dots.Points = append(dots.Points, chart.Point{X: float64(len(names)), Y: term.Weight, Low: term.Weight - term.Error, High: term.Weight + term.Error})
			names = append(names, term.Feature)
		}
	}
	return view.Figure{Name: "weights", Caption: tableFitProse.Fill("caption", r), Chart: chart.Chart{
		Title: "What each feature is worth", Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: tableFitProse.Fill("axis", r)}, Layers: []chart.Layer{chart.Rule{}, dots},
	}}, len(names) > 0 && len(names) <= mostShown
}
