package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/ladder"
)

// WriteLadder makes dir hold a ladder's page (index.html), its numbers
// (report.json) and the plot of its ratings.
func WriteLadder(dir string, r *ladder.Result) error {
	ratings := chart.Dots{Name: "measured, with 95% interval", Colour: chart.Blue}
	table := page.Table{Head: []string{"Level", cmp.Or(r.Key, "Bot"), "Elo", "Against the level below"}, TextColumns: 2}
	aim := chart.Line{Name: "even steps", Colour: chart.Grey, Dashed: true}
	for _, level := range r.Levels {
		ratings.Points = append(ratings.Points,
			chart.Point{X: float64(level.Level), Y: level.Elo, Low: level.Elo - level.EloError, High: level.Elo + level.EloError})
		step := "–"
		if level.Step != nil {
			step = level.Step.String()
		}
		table.Add(fmt.Sprint(level.Level), cmp.Or(level.Value, level.Spec), fmt.Sprintf("%s\n± %.0f", plainElo(level.Elo), level.EloError), step)
		if level.Target != nil {
			aim.Name, aim.Points = "asked for", append(aim.Points, chart.Point{X: float64(level.Level), Y: *level.Target})
		}
	}
	if top := ratings.Points[len(ratings.Points)-1]; aim.Points == nil {
		aim.Points = []chart.Point{{X: 1, Y: ratings.Points[0].Y}, {X: top.X, Y: top.Y}}
	}
	section := page.Section{Title: "Ratings"}
	section.Warn(r.Warnings)
	section.Add(page.Figure{Name: "levels", Chart: chart.Chart{
		Title: "Rating of each level", X: chart.Axis{Label: "Level", Scale: chart.Whole}, Y: chart.Axis{Label: "Elo"},
		Layers: []chart.Layer{aim, ratings},
	}}, table, page.Note(ladderOrigin(r)+" These games played no part in placing the levels."))
	if r.Key != "" {
		section.Add(page.Text("The levels differ only in "+r.Key+" and their names. Level 1 is:"), page.Code(r.Levels[0].Spec))
	}
	p := page.Page{Kind: "levels", Title: "Difficulty levels", Subtitle: format.Plural(r.Games, "game"), Sections: []page.Section{section}}
	return page.Write(dir, p, struct {
		page.Header
		*ladder.Result
	}{page.HeaderOf(p.Kind), r})
}

// PrintLadder writes the levels as plain text.
func PrintLadder(w io.Writer, r *ladder.Result) error {
	table := format.Table{Head: []string{"level", "Elo", "95%", cmp.Or(r.Key, "bot")}}
	if r.Levels[0].Target != nil {
		table.Head = slices.Insert(table.Head, 1, "asked")
	}
	for _, level := range r.Levels {
		row := []string{fmt.Sprint(level.Level), plainElo(level.Elo), fmt.Sprintf("±%.0f", level.EloError), cmp.Or(level.Value, level.Spec)}
		if level.Target != nil {
			row = slices.Insert(row, 1, plainElo(*level.Target))
		}
		table.Add(row...)
	}
	return printText(w, fmt.Sprintf("%v\n%s\n", table, ladderOrigin(r)))
}

func ladderOrigin(r *ladder.Result) string {
	return fmt.Sprintf("Ratings are measured from %s, which is rated %s.", format.Printable(cmp.Or(r.Origin, "level 1")), plainElo(r.OriginElo))
}
