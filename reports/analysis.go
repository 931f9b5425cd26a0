package reports

import (
	"fmt"
	"io"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// positionHeadline says who is to move and what is known, in a sentence or two.
func positionHeadline(a analysis.Position) string {
	p := a.Position
	if result, ending := p.Outcome(); result != game.Unfinished {
		return "The game is over: " + format.Outcome(result, ending) + "."
	}
	value := "Its value is not proved."
	if a.Value != solver.Unknown {
		value = fmt.Sprintf("It is a proved %v for %s.", a.Value, format.Side(p.Side()))
	}
	return fmt.Sprintf("%s to move, after %d of %d quiet steps. %s", format.Side(p.Side()), p.Quiet(), p.Rules().Limit(), value)
}

func rankedMovesTable(a analysis.Position) format.Table {
	table := format.Table{Head: []string{"Move", "Value", "Score", "Line"}, TextColumns: 4}
	for _, m := range a.Moves {
		table.Add(m.Move.String(), m.Value.String(), analysis.ScoreText(m.Score), format.Notation(a.Position, 0, m.Line))
	}
	return table
}

// WritePositionAnalysis writes the board and the ranked moves as one HTML file.
func WritePositionAnalysis(path string, a analysis.Position) error {
	diagram := page.Diagram{Position: a.Position}
	var section page.Section
	if len(a.Moves) > 0 {
		diagram.Move = a.Moves[0].Move
		section.Add(page.Table(rankedMovesTable(a)),
			page.Note("Values are proved, and scores are a search's estimates in pieces. Both are for the side to move."))
	}
	return page.Page{Kind: "analysis", Title: "Position analysis", Subtitle: a.Position.String(), Sections: []page.Section{
		{Blocks: []page.Block{page.Text(positionHeadline(a)), diagram}}, section,
	}}.WriteFile(path)
}

// blackScore returns the score after a ply, for Black.
func blackScore(g analysis.Game, ply int) eval.Score {
	if g.Side(ply) == game.White {
		return -g.Plies[ply].Score
	}
	return g.Plies[ply].Score
}

// gameTable lists the moves, each with the score for Black and the true result after it.
func gameTable(g analysis.Game) format.Table {
	table := format.Table{Head: []string{"Move", "For Black", "Proved", "Comment"}, TextColumns: 4}
	for i, ply := range g.Plies {
		truth := [...]string{
			solver.Unknown: "unknown", solver.Draw: "draw",
			solver.Win: format.Side(g.Side(i)) + " wins", solver.Loss: format.Side(g.Side(i).Opponent()) + " wins",
		}[ply.After]
		comment := ply.Comment
		if ply.Given {
			comment = "Given by the opening."
		}
		table.Add(format.MoveNumber(g.Start, i)+" "+ply.Move.String()+string(ply.Mark), analysis.ScoreText(blackScore(g, i)), truth, comment)
	}
	return table
}

// WriteGameAnalysis writes a game that can be stepped through, its marked moves
// and a plot of its course as one HTML file.
func WriteGameAnalysis(path string, record *datasets.Game, g analysis.Game) error {
	const edge = 4 // pieces
	estimate, proved := chart.Line{Name: "Search"}, chart.Dots{Name: "Proved (win at the edge)", Colour: chart.Vermilion}
	for i, ply := range g.Plies {
		x := float64(i+int(g.Start.Side()))/2 + 1
		estimate.Points = append(estimate.Points, chart.Point{X: x, Y: max(-edge, min(float64(blackScore(g, i))/float64(eval.Piece), edge))})
		if value := ply.After; value != solver.Unknown {
			if g.Side(i) == game.White {
				value = value.Opposite()
			}
			proved.Points = append(proved.Points, chart.Point{X: x, Y: edge * (float64(value) - float64(solver.Draw))})
		}
	}
	course := chart.Chart{
		Title: "The course of the game", X: chart.Axis{Label: "Move", Scale: chart.Whole},
		Y: chart.Axis{Label: "Black's advantage (pieces)", Min: -edge - 0.5, Max: edge + 0.5}, Layers: []chart.Layer{proved, estimate},
	}
	return page.Page{Kind: "analysis", Title: "Game analysis", Subtitle: page.GameTitle(record), Sections: []page.Section{{Blocks: []page.Block{
		page.Text(g.Verdict), page.Annotated(record, g), page.Note(analysis.Legend), page.Figure{Name: "course", Chart: course},
		page.Details{Summary: "Every move", Blocks: []page.Block{page.Table(gameTable(g))}},
	}}}}.WriteFile(path)
}

// PrintPositionAnalysis writes the board and the ranked moves as plain text.
func PrintPositionAnalysis(w io.Writer, a analysis.Position) error {
	text := fmt.Sprintf("%s\n%v\n%s\n", format.Board(a.Position), a.Position, positionHeadline(a))
	if len(a.Moves) > 0 {
		text += "\n" + rankedMovesTable(a).String()
	}
	return printText(w, text)
}

// PrintGameAnalysis writes a game's marked moves, and the board where it turned, as plain text.
func PrintGameAnalysis(w io.Writer, record *datasets.Game, g analysis.Game) error {
	shown, caption := record.Final(), "The last position"
	if g.Turn >= 0 {
		shown, caption = record.After(g.Turn), "Before that move"
	} else if g.OpeningPlies > 0 {
		shown, caption = record.After(g.OpeningPlies), "Where the players took over"
	}
	title := format.Printable(page.GameTitle(record))
	return printText(w, fmt.Sprintf("%s\n\n%v\n%s\n%s: %v\n\n%s", title, gameTable(g), g.Verdict, caption, shown, format.Board(shown)))
}
