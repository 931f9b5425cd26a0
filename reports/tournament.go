package reports

import (
	"cmp"
	"fmt"

	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/matchtext"
	"alquerque/internal/page"
	"alquerque/selfplay"
)

// WriteTournament makes dir hold a tournament's page (index.html), its numbers
// (report.json) and the plot of its ratings.
func WriteTournament(dir string, r *selfplay.TournamentResult) error {
	ratings := page.Section{Title: "Ratings"}
	ratings.Warn(r.Warnings)
	ratings.Add(ratingsFigure(r), contestTable(matchtext.Standings(r), 2))
	for _, note := range matchtext.RatingNotes(r) {
		ratings.Add(page.Text(note))
	}
	crosstable := contestTable(matchtext.Crosstable(r), 2)
	for i, row := range r.Crosstable {
		for j, games := range row {
			if games.Total() > 0 {
				crosstable.Rows[i][2+j] += fmt.Sprintf("\n+%d =%d −%d", games[2], games[1], games[0])
			}
		}
	}
	p := page.Page{
		Kind: "tournament", Title: "Tournament",
		Subtitle: fmt.Sprintf("%s, %s, %s", format.Plural(len(r.Players), "bot"), r.Settings.Plan, format.Plural(r.Games, "game")),
		Sections: []page.Section{
			ratings,
			{Title: "Cross-table", Blocks: []page.Block{crosstable, page.Note("The row's share of the points against the column, with its wins, draws and losses.")}},
			failuresSection(r.Failures), contestSettingsSection(r.Settings),
		},
	}
	return page.Write(dir, p, struct {
		page.Header
		*selfplay.TournamentResult
	}{page.HeaderOf(p.Kind), r})
}

func contestTable(rows [][]string, textColumns int) page.Table {
	return page.Table{Head: rows[0], Rows: rows[1:], TextColumns: textColumns}
}

func ratingsFigure(r *selfplay.TournamentResult) page.Figure {
	var names []string
	var dots chart.Dots
	for i, p := range r.Players {
		names = append(names, p.Name)
		dots.Points = append(dots.Points, chart.Point{X: float64(i), Y: p.Elo, Low: p.Elo - p.EloError, High: p.Elo + p.EloError})
	}
	return page.Figure{
		Name:    "ratings",
		Caption: fmt.Sprintf("Maximum-likelihood ratings with 95%% intervals, measured from %s.", cmp.Or(r.Anchor, "the mean")),
		Chart: chart.Chart{
			Title: "Ratings", Sideways: true, X: chart.Axis{Categories: names}, Y: chart.Axis{Label: "Elo"},
			Layers: []chart.Layer{chart.Rule{Colour: chart.Grey}, dots},
		},
	}
}
