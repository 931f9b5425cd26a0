package reports

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"alquerque/eval/fit"
	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
)

const tableFitKind = "table-fit"

//go:embed tablefit.tmpl
var tableFitFiles embed.FS

var tableFitProse = page.MustParseProse(tableFitFiles, "tablefit.tmpl")

// CheckTableFitFolder reports the error that [WriteTableFit] would give for what dir holds now.
func CheckTableFitFolder(dir string) error { return page.CheckFolder(dir, tableFitKind) }

// WriteTableFit makes dir hold the page of a fit to a user's features (index.html),
// its numbers (report.json) and the plots of the weights and their calibration.
func WriteTableFit(dir string, r *fit.TableResult) error {
	weights := page.Section{Title: "Fitted weights"}
	weights.Warn(r.Warnings)
	weights.Add(tableFitProse.Text("rows", r), tableFitProse.Text("loss", r))
	figures := page.Row{}
	if figure, shown := tableWeightsFigure(r); shown {
		figures = append(figures, figure)
	}
	if r.HeldOut > 0 {
		figures = append(figures, fitCalibrationFigure(r.Calibration))
	}
	weights.Add(figures, page.Table(tableTerms(r)), tableFitProse.Note("method", r))
	use := page.Section{Title: "Ready to paste"}
	use.Add(page.Code(pastedWeights(r, "\n  ", "\n")), tableFitProse.Note("expected", r))
	return page.Write(dir, page.Page{Kind: tableFitKind, Title: "Weights for your features",
		Subtitle: format.Plural(len(r.Terms), "feature") + " from " + filepath.Base(r.Table), Sections: []page.Section{weights, use}}, r)
}

// PrintTableFit writes a fit to a user's features as plain text, without its warnings.
func PrintTableFit(w io.Writer, r *fit.TableResult) error {
	return printText(w, fmt.Sprintf("%s\n%s\n\n%v\nReady to paste:\n%s\n", tableFitProse.Fill("rows", r), tableFitProse.Fill("loss", r),
		tableTerms(r), pastedWeights(r, " ", " ")))
}

func tableTerms(r *fit.TableResult) format.Table {
	table := format.Table{Head: []string{"feature", "log-odds", "95%"}}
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

func tableWeightsFigure(r *fit.TableResult) (figure page.Figure, shown bool) {
	const mostShown = 60
	var names []string
	var dots chart.Dots
	for _, term := range r.Terms {
		if term.Feature != r.Unit && term.LeftOut == "" {
			dots.Points = append(dots.Points, chart.Point{X: float64(len(names)), Y: term.Weight, Low: term.Weight - term.Error, High: term.Weight + term.Error})
			names = append(names, term.Feature)
		}
	}
	return page.Figure{Name: "weights", Caption: tableFitProse.Fill("caption", r), Chart: chart.Chart{
		Title: "What each feature is worth", Sideways: true,
		X: chart.Axis{Categories: names}, Y: chart.Axis{Label: tableFitProse.Fill("axis", r)}, Layers: []chart.Layer{chart.Rule{}, dots},
	}}, len(names) > 0 && len(names) <= mostShown
}
