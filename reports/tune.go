package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/spsa"
	"alquerque/stats"
)

// Tuning shows what was tuned, the bot to use and its gain. Its page also plots each parameter's path.
func Tuning(r *spsa.Result) view.View {
	values := view.Section{Title: "Values"}
	values.Add(parametersTable(r))
	if len(r.Left) > 0 {
		left := view.Table{TextColumns: 2, Head: []string{"left alone", "because"}}
		for _, o := range r.Left {
			left.Add(o.Name, o.Reason)
		}
		values.Add(left)
	}
	if r.Restarts {
		values.Add(view.Text("The engine reads some options only when it starts, so it was restarted for each batch of games."))
	}
	if r.Improved {
		values.Add(view.Text("To paste into the source:"), valuesToPaste(r))
	}
	var paths view.Row
	for i := range r.Parameters {
		paths = append(paths, parameterFigure(r, i))
	}
	test := view.Section{Title: "The test", Blocks: []view.Block{view.Text(tuningTest(r)), view.Row{llrFigure(r.Test)}}}
	warnings, result := slices.Concat(r.Warnings, r.Test.Warnings), tuningResult(r)
	if r.Gain != nil {
		warnings = append(warnings, r.Gain.Warnings...)
	}
	return view.View{
		Data: r, Kind: view.TuningPage, Title: "Tuning", Warnings: warnings,
		Subtitle: fmt.Sprintf("%s over %s", format.Plural(len(r.Parameters), "parameter"), format.Plural(r.Games, "game")),
		Sections: []view.Section{
			result.PageOnly(), values,
			effectsSection(r).PageOnly(),
			view.Section{Title: "Paths", Blocks: []view.Block{paths,
				view.Note("Each value ends at the mean of the later half of its path. One that matters little wanders by a step or two.")}}.PageOnly(),
			test.PageOnly(), {Blocks: []view.Block{view.Only(view.OffPage, result.Blocks...)}}, // a terminal shows its last lines best
			failuresSection(r.Test.Failures), contestSettingsSection(r.Test.Settings),
		},
	}
}

func tuningResult(r *spsa.Result) view.Section {
	why := map[spsa.Stop]string{spsa.Settled: "when gains had ended", spsa.OutOfTime: "when its time was up", spsa.OutOfGames: "as asked"}[r.Stop]
	result := view.Section{Title: "Result"}
	result.Add(view.Textf("Tuning stopped after %s, %s.", format.Plural(r.Games, "game"), why), view.Only(view.OffPage, view.Text(tuningTest(r))))
	switch {
	case !r.Improved:
		result.Add(view.Lead("No gain was shown, so the starting values stay."))
	case r.Gain.OneSided() || r.Gain.Caveat != "":
		result.Add(view.Lead(fmt.Sprintf("The tuned bot scores %s against the starting one, in %s.", format.Percent(r.Gain.Score), format.Plural(r.Gain.Games, "further game"))))
	default:
		result.Add(view.Lead(fmt.Sprintf("The gain is %v, measured in %s.", r.Gain.Estimate, format.Plural(r.Gain.Games, "further game"))))
	}
	if r.Improved && !slices.Equal(r.Values, r.Tested) {
		result.Add(view.Text("That is the bot from before the run was extended."))
	}
	result.Add(view.Textf("The bot to use is %s", cmp.Or(r.File, r.Tuned.String())))
	return result
}

func tuningTest(r *spsa.Result) string {
	verdict := map[stats.Verdict]string{stats.Pass: "passed", stats.Fail: "failed", stats.Undecided: "was undecided"}[r.Test.Verdict]
	return fmt.Sprintf("The test against the starting bot %s after %s on unseen openings.", verdict, format.Plural(r.Test.Games, "game"))
}

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func sourceName(p spsa.Parameter) string { return strings.TrimPrefix(p.Name, "option.") }

// parametersTable lists what a tuning run changed.
func parametersTable(r *spsa.Result) view.Table {
	table := view.Table{TextColumns: 1, Head: []string{"parameter", "start", "tuned", "range", "step"}}
	// The effects are those of Values, which an extended run may not have replaced.
	withEffects := r.Effects != nil && slices.Equal(r.Values, r.Tested)
	if withEffects {
		table.Head = append(table.Head, "moves changed")
	}
	if !slices.Equal(r.Values, r.Tested) {
		table.Head[2] = "tried"
	}
	for i, p := range r.Parameters {
		bounds := plainNumber(p.Min) + " to " + plainNumber(p.Max)
		if p.Min == -spsa.Unbounded && p.Max == spsa.Unbounded {
			bounds = "any"
		}
		step, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", p.Step), 64)
		row := []string{p.Name, plainNumber(p.Start), plainNumber(r.Tested[i]), bounds, plainNumber(step)}
		if withEffects {
			row = append(row, format.Percent(r.Effects[i]))
		}
		table.Add(row...)
	}
	return table
}

func valuesToPaste(r *spsa.Result) view.Code {
	lines := make([]string, len(r.Values))
	for i, p := range r.Parameters {
		lines[i] = sourceName(p) + " = " + plainNumber(r.Values[i])
	}
	return view.Code(strings.Join(lines, "\n"))
}

func effectsSection(r *spsa.Result) view.Section {
	if r.Effects == nil {
		return view.Section{}
	}
	order := make([]int, len(r.Parameters))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Effects[b], r.Effects[a]) })
	var names []string
	bars := chart.Series{Colour: chart.Blue}
	for _, i := range order {
		names, bars.Values = append(names, sourceName(r.Parameters[i])), append(bars.Values, r.Effects[i])
	}
	return view.Section{Title: "Which changes mattered", Blocks: []view.Block{view.Row{view.Figure{
		Name: "effects", Caption: "The share of the tuned bot's moves that change when one value goes back to its start. A value that was right from the start has a short bar.",
		Chart: chart.Chart{
			Title: "Effect of each change", Sideways: true, X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Moves changed", Scale: chart.Percent},
			Layers: []chart.Layer{chart.Bars{Series: []chart.Series{bars}}},
		},
	}}}}
}

func parameterFigure(r *spsa.Result, index int) view.Figure {
	p := r.Parameters[index]
	path := chart.Line{Colour: chart.Blue}
	for _, i := range evenlySpaced(len(r.Path)) {
		path.Points = append(path.Points, chart.Point{X: float64(r.Path[i].Games), Y: min(max(r.Path[i].Values[index], p.Min), p.Max)})
	}
	return view.Figure{Name: fmt.Sprint("parameter-", index+1), Chart: chart.Chart{
		Title: sourceName(p), X: chart.Axis{Label: "Games", Scale: chart.Whole}, Y: chart.Axis{Label: "Value"},
		Layers: []chart.Layer{
			chart.Rule{Name: "start", Colour: chart.Grey, At: p.Start}, chart.Rule{Name: "end", Colour: chart.Orange, At: r.Tested[index]}, path,
		},
	}}
}
