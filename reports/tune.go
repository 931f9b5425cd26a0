package reports

import (
	"fmt"
	"slices"
	"strconv"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/spsa"
)

// Tuning shows the tuned values and their test. Its page also plots each parameter's path.
func Tuning(r *spsa.Result) view.View {
	tuned := view.Table{Rows: [][]string{{"tuned bot", r.Tuned.String()}}}
	if r.File != "" {
		tuned.Add("saved as", r.File)
	}
	var paths view.Row
	for i := range r.Parameters {
		paths = append(paths, parameterFigure(r, i))
	}
	values := view.Section{Title: "Parameters"}
	values.Add(parametersTable(r), view.Only(view.OffPage, tuned), view.Only(view.OnPage, view.Code(r.Tuned.String())), paths,
		view.Note("A value that matters little wanders by about a step. Only the test below says whether the bot has improved."))
	return view.View{
		Data: r, Kind: view.TuningPage, Title: "Tuning", Warnings: slices.Concat(r.Warnings, r.Test.Warnings),
		Subtitle: fmt.Sprintf("%s by SPSA over %s", format.Plural(len(r.Parameters), "parameter"), format.Plural(r.Games, "game")),
		Sections: []view.Section{values, matchSection("Tuned against start", r.Test),
			failuresSection(r.Test.Failures), contestSettingsSection(r.Test.Settings)},
	}
}

func parameterFigure(r *spsa.Result, index int) view.Figure {
	parameter := r.Parameters[index]
	path := chart.Line{Colour: chart.Blue}
	for _, i := range evenlySpaced(len(r.Path)) {
		path.Points = append(path.Points, chart.Point{X: float64(r.Path[i].Games), Y: r.Path[i].Values[index]})
	}
	return view.Figure{Name: fmt.Sprint("parameter-", index+1), Chart: chart.Chart{
		Title: parameter.Name, X: chart.Axis{Label: "Games", Scale: chart.Whole}, Y: chart.Axis{Label: "Value", Min: parameter.Min, Max: parameter.Max},
		Layers: []chart.Layer{chart.Rule{Name: "start", Colour: chart.Grey, At: parameter.Start}, path},
	}}
}

// parametersTable lists what a tuning run changed.
func parametersTable(r *spsa.Result) view.Table {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	table := view.Table{TextColumns: 1, Head: []string{"parameter", "start", "tuned", "range", "step"}}
	for i, p := range r.Parameters {
		table.Add(p.Name, number(p.Start), number(r.Values[i]), number(p.Min)+" to "+number(p.Max), fmt.Sprintf("%.4g", p.Step))
	}
	return table
}
