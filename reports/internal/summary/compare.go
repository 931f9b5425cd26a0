package summary

import (
	"fmt"

	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
)

// Named is the summary of one of several datasets.
type Named struct {
	Name string
	Summary
}

// Compare sets summaries side by side.
func Compare(all []Named) []page.Block {
	const mostPlayers = 4
	games := page.Table{Head: []string{"Dataset", "Quiet limit", "Games", "Black wins", "Draws", "White wins", "Mean plies"}}
	scores := page.Table{Head: []string{"Player", "Games", "Won", "Drawn", "Lost", "Score"}}
	var names, players []string
	var records []tally.Record
	var playerScores chart.Dots
	for _, s := range all {
		games.Add(s.Name, fmt.Sprint(s.QuietLimit), format.Count(s.Games), s.Black.Win.Cell(),
			s.Black.Draw.Cell(), s.Black.Loss.Cell(), s.Lengths.Mean.NumberCell())
		names, records = append(names, s.Name), append(records, s.Black)
		for _, p := range s.Players[:min(len(s.Players), mostPlayers)] {
			scores.Add(recordCells(p.Name+"\n"+s.Name, p.Overall)...)
			playerScores.Points = append(playerScores.Points, p.Overall.Score.At(float64(len(players))))
			players = append(players, s.Name+": "+p.Name)
		}
	}
	return []page.Block{
		page.Row{
			page.Figure{Name: "compare-results", Chart: RecordChart("Black's results in each dataset", names, records)},
			page.Figure{Name: "compare-players", Chart: chart.Chart{
				Title: "Players' scores in each dataset", Sideways: true,
				X: chart.Axis{Categories: players}, Y: chart.Axis{Label: "Score", Scale: chart.Percent, Max: 1},
				Layers: []chart.Layer{chart.Rule{At: 0.5}, playerScores},
			}},
		},
		games, scores,
	}
}
