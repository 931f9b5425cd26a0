package reports

import (
	"fmt"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/train"
)

// Training shows what a training run has gained. Its page plots strength, loss and errors by generation.
func Training(s *train.State) view.View {
	progress := view.Section{Title: "Progress"}
	progress.Add(view.Only(view.OnPage, trainingFacts(s)))
	if s.Final != nil && s.Final.Caveat != "" {
		progress.Add(view.Warning(s.Final.Caveat))
	}
	progress.Add(view.Only(view.OffPage, trainingConclusion(s)...), trainingFigures(s))
	generations := view.Section{Title: "Generations", Blocks: []view.Block{generationsTable(s)}}
	return view.View{
		Data: s, Versioned: true, Kind: view.TrainingPage, Title: "Training",
		Subtitle: format.Plural(s.Last().Number, "generation") + " of " + format.Plural(s.Settings.Games, "game"),
		Sections: []view.Section{progress, generations.PageOnly()},
	}
}

func trainingConclusion(s *train.State) []view.Block {
	if s.Final == nil {
		return []view.Block{view.Textf("None of %d generations beat the starting weights.", s.Last().Number)}
	}
	return []view.Block{
		view.Textf("Generation %d of %d is the champion.", s.Champion, s.Last().Number),
		view.Textf("Against the starting weights: %v in %d games that played no part in selection.", s.Final.Estimate, s.Final.Games),
	}
}

func trainingFacts(s *train.State) view.Facts {
	final := view.Fact{Label: "Against the start", Value: "not yet measured", Detail: "the final match ends a run"}
	if s.Final != nil {
		final.Value = format.Signed(s.Final.Elo, 0) + " Elo"
		final.Detail = fmt.Sprintf("%s to %s, in %s that played no part in selection", format.Signed(s.Final.EloLow, 0),
			format.Signed(s.Final.EloHigh, 0), format.Plural(s.Final.Games, "game"))
	}
	errors := view.Fact{Label: "Errors in critical endgames", Value: format.Percent(s.Generations[s.Champion].Errors.Value),
		Detail: format.Percent(s.Generations[0].Errors.Value) + " at the start"}
	return view.Facts{{Label: "Champion", Value: fmt.Sprint("generation ", s.Champion), Detail: fmt.Sprint("of ", s.Last().Number)}, final, errors}
}

func trainingFigures(s *train.State) view.Row {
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
	figure := func(name, title string, y chart.Axis, caption string, layers ...chart.Layer) view.Figure {
		return view.Figure{Name: name, Caption: caption,
			Chart: chart.Chart{Title: title, X: chart.Axis{Label: "Generation", Scale: chart.Whole}, Y: y, Layers: layers}}
	}
	figures := view.Row{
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

func generationsTable(s *train.State) view.Table {
	table := view.Table{Head: []string{"Generation", "Promoted", "Against the champion",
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
