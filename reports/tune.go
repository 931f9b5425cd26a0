package reports

import (
	"fmt"
	"io"
	"strconv"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/spsa"
)

const tuneKind = "tune"

// CheckTuneFolder returns the error with which [WriteTune] would refuse dir.
func CheckTuneFolder(dir string) error { return page.CheckFolder(dir, tuneKind) }

// WriteTune makes dir hold a tuning run's page (index.html), its numbers
// (report.json) and a plot of each parameter's path.
func WriteTune(dir string, r *spsa.Result) error {
	values := page.Section{Title: "Parameters"}
	values.Warn(r.Warnings)
	values.Add(page.Table(parametersTable(r)), page.Code(r.Tuned.String()))
	var paths page.Row
	for i := range r.Parameters {
		paths = append(paths, parameterFigure(r, i))
	}
	values.Add(paths, page.Note("A value that matters little wanders by about a step. Only the test below says whether the bot has improved."))
	p := page.Page{
		Kind: tuneKind, Title: "Tuning",
		Subtitle: fmt.Sprintf("%s by SPSA over %s", format.Plural(len(r.Parameters), "parameter"), format.Plural(r.Games, "game")),
		Sections: []page.Section{values, matchSection("Tuned against start", r.Test),
			failuresSection(r.Test.Failures), contestSettingsSection(r.Test.Settings)},
	}
	return page.Write(dir, p, struct {
		page.Header
		*spsa.Result
	}{page.HeaderOf(p.Kind), r})
}

func parameterFigure(r *spsa.Result, index int) page.Figure {
	parameter := r.Parameters[index]
	path := chart.Line{Colour: chart.Blue}
	for _, i := range evenlySpaced(len(r.Path)) {
		path.Points = append(path.Points, chart.Point{X: float64(r.Path[i].Games), Y: r.Path[i].Values[index]})
	}
	return page.Figure{Name: fmt.Sprint("parameter-", index+1), Chart: chart.Chart{
		Title: parameter.Name, X: chart.Axis{Label: "Games", Scale: chart.Whole}, Y: chart.Axis{Label: "Value", Min: parameter.Min, Max: parameter.Max},
		Layers: []chart.Layer{chart.Rule{Name: "start", Colour: chart.Grey, At: parameter.Start}, path},
	}}
}

// PrintTune writes the tuned values, their test and the tuned bot as plain text.
func PrintTune(w io.Writer, r *spsa.Result) error {
	test := matchTable(r.Test)
	test.Add("tuned bot", r.Tuned.String())
	if r.File != "" {
		test.Add("saved as", r.File)
	}
	return printText(w, fmt.Sprintf("%v\n%v\n%s\n", parametersTable(r), test, matchConclusion(r.Test)))
}

// parametersTable lists what a tuning run changed.
func parametersTable(r *spsa.Result) format.Table {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	table := format.Table{TextColumns: 1, Head: []string{"parameter", "start", "tuned", "range", "step"}}
	for i, p := range r.Parameters {
		table.Add(p.Name, number(p.Start), number(r.Values[i]), number(p.Min)+" to "+number(p.Max), fmt.Sprintf("%.4g", p.Step))
	}
	return table
}
