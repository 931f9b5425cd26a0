package analysis

import (
	"fmt"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/page"
	"alquerque/solver"
)

// PageKind is the kind of the pages made here.
const PageKind = "analysis"

// Headline says who is to move and what is known, in a sentence or two.
func (a Position) Headline() string {
	p := a.Position
	if result, ending := p.Outcome(); result != game.Unfinished {
		return "The game is over: " + Outcome(result, ending) + "."
	}
	value := "Its value is not proved."
	if a.Value != solver.Unknown {
		value = fmt.Sprintf("It is a proved %v for %s.", a.Value, format.Side(p.Side()))
	}
	return fmt.Sprintf("%s to move, after %d of %d quiet steps. %s", format.Side(p.Side()), p.Quiet(), p.Rules().Limit(), value)
}

// Outcome writes a result and its cause: "White wins (blocked)".
func Outcome(result game.Result, ending game.Ending) string {
	text := [...]string{game.Unfinished: "unfinished", game.BlackWins: "Black wins", game.WhiteWins: "White wins", game.Draw: "drawn"}[result]
	if ending != "" {
		text += " (" + string(ending) + ")"
	}
	return text
}

// Heading names a game's players and its result.
func Heading(g *datasets.Game) string {
	player := func(side game.Side) string {
		if name := g.Player(side); name != "" && name != format.Side(side) {
			return fmt.Sprintf("%s (%s)", name, format.Side(side))
		}
		return format.Side(side)
	}
	return fmt.Sprintf("%s against %s: %s", player(game.Black), player(game.White), Outcome(g.Result, g.Ending))
}

// Table ranks the moves.
func (a Position) Table() page.Table {
	table := page.Table{Head: []string{"Move", "Value", "Score", "Line"}, TextColumns: 4}
	for _, m := range a.Moves {
		table.Add(m.Move.String(), m.Value.String(), ScoreText(m.Score), format.Notation(a.Position, 0, m.Line))
	}
	return table
}

// Page shows the board and the ranked moves.
func (a Position) Page() page.Page {
	diagram := page.Diagram{Position: a.Position}
	var section page.Section
	if len(a.Moves) > 0 {
		diagram.Move = a.Moves[0].Move
		section.Add(a.Table(), page.Note("Values are proved, and scores are a search's estimates in pieces. Both are for the side to move."))
	}
	return page.Page{Kind: PageKind, Title: "Position analysis", Subtitle: a.Position.String(), Sections: []page.Section{
		{Blocks: []page.Block{page.Text(a.Headline()), diagram}}, section,
	}}
}

// blackScore returns the score after a ply, for Black.
func (g Game) blackScore(ply int) eval.Score {
	if g.Side(ply) == game.White {
		return -g.Plies[ply].Score
	}
	return g.Plies[ply].Score
}

// Table lists the moves, each with the score for Black and the true result after it.
func (g Game) Table() page.Table {
	table := page.Table{Head: []string{"Move", "For Black", "Proved", "Comment"}, TextColumns: 4}
	for i, ply := range g.Plies {
		truth := [...]string{
			solver.Unknown: "unknown", solver.Draw: "draw",
			solver.Win: format.Side(g.Side(i)) + " wins", solver.Loss: format.Side(g.Side(i).Opponent()) + " wins",
		}[ply.After]
		table.Add(format.MoveNumber(g.Start, i)+" "+ply.Move.String()+string(ply.Mark), ScoreText(g.blackScore(i)), truth, ply.Comment)
	}
	return table
}

// Page shows the game, which can be stepped through, and its course.
func (g Game) Page(record *datasets.Game) page.Page {
	const edge = 4 // pieces
	estimate, proved := chart.Line{Name: "Search"}, chart.Dots{Name: "Proved (win at the edge)", Colour: chart.Vermilion}
	for i, ply := range g.Plies {
		x := float64(i+int(g.Start.Side()))/2 + 1
		estimate.Points = append(estimate.Points, chart.Point{X: x, Y: max(-edge, min(float64(g.blackScore(i))/float64(eval.Piece), edge))})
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
	return page.Page{Kind: PageKind, Title: "Game analysis", Subtitle: Heading(record), Sections: []page.Section{{Blocks: []page.Block{
		page.Text(g.Verdict), g.Replay(), page.Note(Legend), page.Figure{Name: "course", Chart: course},
		page.Details{Summary: "Every move", Blocks: []page.Block{g.Table()}},
	}}}}
}
