package reports

import (
	"cmp"
	"fmt"
	"slices"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/ladder"
)

// Levels shows the rating of each level of a ladder.
func Levels(r *ladder.Result) view.View {
	section := view.Section{Title: "Ratings"}
	section.Add(levelsFigure(r), levelsTable(r),
		view.Text(fmt.Sprintf("Ratings are measured from %s, which is rated %s.", cmp.Or(r.Origin, "level 1"), plainElo(r.OriginElo))),
		view.Note("These games played no part in placing the levels."))
	if r.Key != "" {
		section.Add(view.Only(view.OnPage, view.Text("The levels differ only in "+r.Key+" and their names. Level 1 is:"), view.Code(r.Levels[0].Spec)))
	}
	return view.View{Data: r, Kind: view.LevelsPage, Title: "Difficulty levels", Subtitle: format.Plural(r.Games, "game"),
		Warnings: r.Warnings, Sections: []view.Section{section}}
}

// levelsTable leaves out, for a terminal's width, how each level did against the one below.
func levelsTable(r *ladder.Result) view.Block {
	table := view.Table{Head: []string{"level", "Elo", "95%", cmp.Or(r.Key, "bot")}, TextColumns: 6}
	if r.Levels[0].Target != nil {
		table.Head = slices.Insert(table.Head, 1, "asked")
	}
	wide := view.Table{Head: append(slices.Clone(table.Head), "against the level below"), TextColumns: 6}
	for _, level := range r.Levels {
		row := []string{fmt.Sprint(level.Level), plainElo(level.Elo), fmt.Sprintf("±%.0f", level.EloError), cmp.Or(level.Value, level.Spec)}
		if level.Target != nil {
			row = slices.Insert(row, 1, plainElo(*level.Target))
		}
		step := "–"
		if level.Step != nil {
			step = level.Step.String()
		}
		table.Add(row...)
		wide.Add(append(row, step)...)
	}
	return view.Group{view.Only(view.OffPage, table), view.Only(view.OnPage, wide)}
}

func levelsFigure(r *ladder.Result) view.Figure {
	ratings := chart.Dots{Name: "measured, with 95% interval", Colour: chart.Blue}
	aim := chart.Line{Name: "even steps", Colour: chart.Grey, Dashed: true}
	for _, level := range r.Levels {
		ratings.Points = append(ratings.Points,
			chart.Point{X: float64(level.Level), Y: level.Elo, Low: level.Elo - level.EloError, High: level.Elo + level.EloError})
		if level.Target != nil {
			aim.Name, aim.Points = "asked for", append(aim.Points, chart.Point{X: float64(level.Level), Y: *level.Target})
		}
	}
	if top := ratings.Points[len(ratings.Points)-1]; aim.Points == nil {
		aim.Points = []chart.Point{{X: 1, Y: ratings.Points[0].Y}, {X: top.X, Y: top.Y}}
	}
	return view.Figure{Name: "levels", Chart: chart.Chart{
		Title: "Rating of each level", X: chart.Axis{Label: "Level", Scale: chart.Whole}, Y: chart.Axis{Label: "Elo"},
		Layers: []chart.Layer{aim, ratings},
	}}
}
