package reports

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/selfplay"
)

const tournamentKind = "tournament"

// CheckTournamentFolder returns the error with which [WriteTournament] would refuse dir.
func CheckTournamentFolder(dir string) error { return page.CheckFolder(dir, tournamentKind) }

// WriteTournament makes dir hold a tournament's page (index.html), its numbers
// (report.json) and the plot of its ratings.
func WriteTournament(dir string, r *selfplay.TournamentResult) error {
	crosstable := page.Table(crossTable(r))
	for i, row := range r.Crosstable {
		for j, games := range row {
			if games.Total() > 0 {
				crosstable.Rows[i][2+j] += fmt.Sprintf("\n+%d =%d −%d", games[2], games[1], games[0])
			}
		}
	}
	efforts := page.Section{Title: "Time and nodes"}
	if len(r.Efforts) > 0 {
		efforts.Add(page.Table(effortsTable(r.Efforts)))
	}
	p := page.Page{
		Kind: tournamentKind, Title: "Tournament",
		Subtitle: fmt.Sprintf("%s, %s, %s", format.Plural(len(r.Players), "bot"), r.Settings.Plan, format.Plural(r.Games, "game")),
		Sections: []page.Section{
			ratingsSection(r.Ratings, r.Warnings),
			{Title: "Cross-table", Blocks: []page.Block{crosstable,
				page.Note("The row's share of the points against the column, with its wins, draws and losses.")}},
			efforts, failuresSection(r.Failures), contestSettingsSection(r.Settings),
		},
	}
	return page.Write(dir, p, struct {
		page.Header
		*selfplay.TournamentResult
	}{page.HeaderOf(p.Kind), r})
}

// PrintTournament writes the standings and the cross-table as plain text.
func PrintTournament(w io.Writer, r *selfplay.TournamentResult) error {
	return printText(w, fmt.Sprintf("%v\n%v\n%v\n%s\n",
		standingsTable(r.Ratings), crossTable(r), effortsTable(r.Efforts), strings.Join(ratingNotes(r.Ratings), "\n")))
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

func effortsTable(efforts []selfplay.Effort) format.Table {
	table := format.Table{TextColumns: 2, Head: []string{"bot", "spent on a move"}}
	for _, e := range efforts {
		text := effortText(e)
		if e.Restarts > 0 {
			text += "; " + format.Plural(e.Restarts, "restart") + " between games"
		}
		table.Add(e.Bot, text)
	}
	return table
}
