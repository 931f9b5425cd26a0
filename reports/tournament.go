package reports

import (
	"fmt"
	"strconv"

	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay"
	"alquerque/stats"
)

// Tournament shows the standings, the cross-table, and what each bot spent on a move.
func Tournament(r *selfplay.TournamentResult) view.View {
	score := func(games stats.Games) string { return fmt.Sprintf("%.1f%%", 100*games.Score()) }
	record := func(games stats.Games) string {
		return fmt.Sprintf("%s\n+%d =%d −%d", score(games), games[2], games[1], games[0])
	}
	cross := view.Section{Title: "Cross-table"}
	cross.Add(view.Only(view.OffPage, crossTable(r, score)), view.Only(view.OnPage, crossTable(r, record)),
		view.Note("The row's share of the points against the column, with its wins, draws and losses."))
	efforts := view.Section{Title: "Time and nodes"}
	if len(r.Efforts) > 0 {
		efforts.Add(effortsTable(r.Efforts))
	}
	return view.View{
		Data: r, Kind: view.TournamentPage, Title: "Tournament", Warnings: r.Warnings,
		Subtitle: fmt.Sprintf("%s, %s, %s", format.Plural(len(r.Players), "bot"), r.Settings.Plan, format.Plural(r.Games, "game")),
		Sections: []view.Section{ratingsSection(r.Ratings), cross, efforts, failuresSection(r.Failures), contestSettingsSection(r.Settings)},
	}
}

// crossTable gives the score of each row's bot against each column's.
func crossTable(r *selfplay.TournamentResult, describe func(stats.Games) string) view.Table {
	table := view.Table{TextColumns: 2, Head: []string{"#", "score against"}}
	for i, p := range r.Players {
		table.Head = append(table.Head, "#"+strconv.Itoa(i+1))
		cells := []string{strconv.Itoa(i + 1), p.Name}
		for _, games := range r.Crosstable[i] {
			cell := "-"
			if games.Total() > 0 {
				cell = describe(games)
			}
			cells = append(cells, cell)
		}
		table.Add(cells...)
	}
	return table
}

func effortsTable(efforts []selfplay.Effort) view.Table {
	table := view.Table{TextColumns: 2, Head: []string{"bot", "spent on a move"}}
	for _, e := range efforts {
		text := effortText(e)
		if e.Restarts > 0 {
			text += "; " + format.Plural(e.Restarts, "restart") + " between games"
		}
		table.Add(e.Bot, text)
	}
	return table
}
