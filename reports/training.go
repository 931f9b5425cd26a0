package reports

import (
	"fmt"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/train"
)

// WriteTraining makes dir hold a training run's page (index.html), its numbers
// (report.json) and the plots of strength, loss and errors by generation.
func WriteTraining(dir string, s *train.State) error {
	final := page.Fact{Label: "Against the start", Value: "not yet measured", Detail: "the final match ends a run"}
	if s.Final != nil {
		final.Value = format.Signed(s.Final.Elo, 0) + " Elo"
		final.Detail = fmt.Sprintf("%s to %s, in %s that played no part in selection", format.Signed(s.Final.EloLow, 0),
			format.Signed(s.Final.EloHigh, 0), format.Plural(s.Final.Games, "game"))
	}
	errors := page.Fact{Label: "Errors in critical endgames", Value: format.Percent(s.Generations[s.Champion].Errors.Value),
		Detail: format.Percent(s.Generations[0].Errors.Value) + " at the start"}
	progress := page.Section{Title: "Progress"}
	progress.Add(page.Facts{{Label: "Champion", Value: fmt.Sprint("generation ", s.Champion),
		Detail: fmt.Sprint("of ", s.Last().Number)}, final, errors})
	if s.Final != nil && s.Final.Caveat != "" {
		progress.Add(page.Warning(s.Final.Caveat))
	}
	progress.Add(trainingFigures(s))
	p := page.Page{
		Kind: "train", Title: "Training", Subtitle: format.Plural(s.Last().Number, "generation") + " of " + format.Plural(s.Settings.Games, "game"),
		Sections: []page.Section{progress, {Title: "Generations", Blocks: []page.Block{generationsTable(s)}}},
	}
	return page.Write(dir, p, s)
}

func trainingFigures(s *train.State) page.Row {
	var strength, promoted, gains, before, after, errors []chart.Point
	for _, g := range s.Generations {
		x := float64(g.Number)
		strength = append(strength, chart.Point{X: x, Y: g.AgainstStart.Elo, Low: g.AgainstStart.EloLow, High: g.AgainstStart.EloHigh})
		errors = append(errors, chart.Point{X: x, Y: g.Errors.Value, Low: g.Errors.Low, High: g.Errors.High})
		if g.Promoted {
			promoted = append(promoted, chart.Point{X: x, Y: g.AgainstStart.Elo})
		}
		if gain := g.AgainstChampion; g.Number > 1 {
			gains = append(gains, chart.Point{X: x, Y: gain.Elo, Low: gain.EloLow, High: gain.EloHigh})
		}
		if g.Number > 0 {
			before, after = append(before, chart.Point{X: x, Y: g.LossBefore}), append(after, chart.Point{X: x, Y: g.LossAfter})
		}
	}
	figure := func(name, title string, y chart.Axis, caption string, layers ...chart.Layer) page.Figure {
		return page.Figure{Name: name, Caption: caption,
			Chart: chart.Chart{Title: title, X: chart.Axis{Label: "Generation", Scale: chart.Whole}, Y: y, Layers: layers}}
	}
	figures := page.Row{
		figure("strength", "Strength against the start", chart.Axis{Label: "Elo"},
			"Every generation plays the same openings. The band is the 95% interval.",
			chart.Line{Name: "every generation", Points: strength}, chart.Dots{Name: "promoted", Points: promoted}),
		figure("loss", "Held-out loss", chart.Axis{Label: "Above a perfect fit (nats)", Scale: chart.Log},
			"Each generation has its own held-out games, so compare the two lines.",
			chart.Line{Name: "before the fit", Points: before}, chart.Line{Name: "after", Points: after}, chart.Dots{Name: "after", Points: after}),
		figure("errors", "Errors in critical endgames", chart.Axis{Label: "Moves that give up value", Scale: chart.Percent},
			fmt.Sprintf("A fixed set of %d-piece positions from random play, in which most moves give up value.", s.Settings.TablePieces),
			chart.Line{Colour: chart.Blue, Points: errors}, chart.Dots{Colour: chart.Blue, Points: errors}),
	}
	if len(gains) == 0 {
		return figures
	}
	return append(figures, figure("gains", "Gain over the champion", chart.Axis{Label: "Elo"},
		"From the second generation on, with 95% intervals. Against a weak start, such gains hardly show.",
		chart.Rule{}, chart.Dots{Colour: chart.Blue, Points: gains}))
}

func generationsTable(s *train.State) page.Table {
	table := page.Table{Head: []string{"Generation", "Promoted", "Against the champion",
		"Positions", "Held-out loss", "Errors", "Seconds"}, TextColumns: 2}
	for _, g := range s.Generations[1:] {
		promoted := "no"
		if g.Promoted {
			promoted = "yes"
		}
		table.Add(fmt.Sprint(g.Number), promoted,
			fmt.Sprintf("%s Elo\n± %.0f", format.Signed(g.AgainstChampion.Elo, 0), g.AgainstChampion.EloError),
			format.Count(g.Positions), fmt.Sprintf("%.4f", g.LossAfter), format.Percent(g.Errors.Value), fmt.Sprintf("%.0f", g.Seconds))
	}
	return table
}
