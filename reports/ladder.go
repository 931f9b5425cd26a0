package reports

import (
	"fmt"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/ladder"
)

// WriteLadder makes dir hold a ladder's page (index.html), its numbers
// (report.json) and the plot of its ratings.
func WriteLadder(dir string, r *ladder.Result) error {
	ratings := chart.Dots{Name: "measured, with 95% interval", Colour: chart.Blue}
	table := page.Table{Head: []string{"Level", "Bot", "Elo", "Against the level below"}, TextColumns: 2}
	for _, level := range r.Levels {
		ratings.Points = append(ratings.Points,
			chart.Point{X: float64(level.Level), Y: level.Elo, Low: level.Elo - level.EloError, High: level.Elo + level.EloError})
		step := ""
		if level.Step != nil {
			step = level.Step.String()
		}
		table.Add(fmt.Sprint(level.Level), level.Spec, fmt.Sprintf("%.0f\n± %.0f", level.Elo, level.EloError), step)
	}
	top := ratings.Points[len(ratings.Points)-1]
	even := chart.Line{Name: "even steps", Colour: chart.Grey, Dashed: true, Points: []chart.Point{{X: 1}, {X: top.X, Y: top.Y}}}
	section := page.Section{Title: "Ratings"}
	section.Warn(r.Warnings)
	section.Add(page.Figure{Name: "levels", Chart: chart.Chart{
		Title: "Rating of each level", X: chart.Axis{Label: "Level", Scale: chart.Whole}, Y: chart.Axis{Label: "Elo above level 1"},
		Layers: []chart.Layer{even, ratings},
	}}, table, page.Note("Neighbouring levels met in these games, which played no part in placing the levels."))
	p := page.Page{Kind: "levels", Title: "Difficulty levels", Subtitle: format.Plural(r.Games, "game"), Sections: []page.Section{section}}
	return page.Write(dir, p, struct {
		page.Header
		*ladder.Result
	}{page.HeaderOf(p.Kind), r})
}
