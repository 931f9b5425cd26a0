package reports

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay"
	"alquerque/selfplay/ladder"
)

// WriteTournament makes dir hold a tournament's page (index.html), its numbers
// (report.json) and the plot of its ratings.
func WriteTournament(dir string, r *selfplay.TournamentResult) error {
	ratings := page.Section{Title: "Ratings"}
	ratings.Warn(r.Warnings)
	ratings.Add(ratingsFigure(r), page.Table(standingsTable(r)))
	for _, note := range ratingNotes(r) {
		ratings.Add(page.Text(note))
	}
	crosstable := page.Table(crossTable(r))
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
			{Title: "Cross-table", Blocks: []page.Block{crosstable,
				page.Note("The row's share of the points against the column, with its wins, draws and losses.")}},
			failuresSection(r.Failures), contestSettingsSection(r.Settings),
		},
	}
	return page.Write(dir, p, struct {
		page.Header
		*selfplay.TournamentResult
	}{page.HeaderOf(p.Kind), r})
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

// PrintTournament writes the standings and the cross-table as plain text.
func PrintTournament(w io.Writer, r *selfplay.TournamentResult) error {
	return printText(w, fmt.Sprintf("%v\n%v\n%s\n", standingsTable(r), crossTable(r), strings.Join(ratingNotes(r), "\n")))
}

// standingsTable lists a tournament's bots, the best first.
func standingsTable(r *selfplay.TournamentResult) format.Table {
	table := format.Table{TextColumns: 2, Head: []string{"#", "bot", "Elo", "95%", "games", "score", "won", "drawn", "lost"}}
	for i, p := range r.Players {
		interval := fmt.Sprintf("± %.0f", p.EloError)
		if p.Name == r.Anchor {
			interval = "anchor"
		}
		table.Add(
			strconv.Itoa(i+1), p.Name, wholeElo(p.Elo), interval, fmt.Sprint(p.Games.Total()),
			fmt.Sprintf("%.1f%%", 100*p.Games.Score()), fmt.Sprint(p.Games[2]), fmt.Sprint(p.Games[1]), fmt.Sprint(p.Games[0]),
		)
	}
	return table
}

func wholeElo(elo float64) string {
	if math.Abs(elo) < 0.5 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", elo)
}

// crossTable gives the score of each row's bot against each column's.
func crossTable(r *selfplay.TournamentResult) format.Table {
	table := format.Table{TextColumns: 2, Head: []string{"#", "score against"}}
	for i, p := range r.Players {
		table.Head = append(table.Head, "#"+strconv.Itoa(i+1))
		cells := []string{strconv.Itoa(i + 1), p.Name}
		for _, games := range r.Crosstable[i] {
			cell := "-"
			if games.Total() > 0 {
				cell = fmt.Sprintf("%.1f%%", 100*games.Score())
			}
			cells = append(cells, cell)
		}
		table.Add(cells...)
	}
	return table
}

// ratingNotes gives the colour advantage and the remarks on bots, as sentences.
func ratingNotes(r *selfplay.TournamentResult) []string {
	notes := []string{fmt.Sprintf("Playing Black is worth %s ± %.0f Elo on these openings.", wholeElo(r.BlackAdvantage), r.BlackAdvantageError)}
	for _, p := range r.Players {
		if p.Remark != "" {
			notes = append(notes, fmt.Sprintf("%s: %s.", p.Name, p.Remark))
		}
	}
	return notes
}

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
