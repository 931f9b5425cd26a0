package reports

import (
	"fmt"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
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

func rankedMovesTable(a analysis.Position) view.Table {
	table := view.Table{Head: []string{"Move", "Value", "Score", "Line"}, TextColumns: 4}
	for _, m := range a.Moves {
		table.Add(m.Move.String(), m.Value.String(), analysis.ScoreText(m.Score), format.Notation(a.Position, 0, m.Line))
	}
	return table
}

// Position shows a board and its ranked moves.
func Position(a analysis.Position) view.View {
	diagram, headline := view.Diagram{Position: a.Position}, view.Text(positionHeadline(a))
	var moves view.Section
	if len(a.Moves) > 0 {
		diagram.Move = a.Moves[0].Move
		moves.Add(rankedMovesTable(a), view.Note("Values are proved, and scores are a search's estimates in pieces. Both are for the side to move."))
	}
	board := view.Section{Blocks: []view.Block{
		view.Only(view.OnPage, headline), diagram, view.Only(view.OffPage, view.Text(a.Position.String()), headline),
	}}
	return view.View{Data: a, Kind: view.AnalysisPage, Title: "Position analysis", Subtitle: a.Position.String(), Sections: []view.Section{board, moves}}
}

// blackScore returns the score after a ply, for Black.
func blackScore(g analysis.Game, ply int) eval.Score {
	if g.Side(ply) == game.White {
		return -g.Plies[ply].Score
	}
	return g.Plies[ply].Score
}

// gameTable lists the moves, each with the score for Black and the true result after it.
func gameTable(g analysis.Game) view.Table {
	table := view.Table{Head: []string{"Move", "For Black", "Proved", "Comment"}, TextColumns: 4}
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

// Game shows a game's marked moves and where it turned. On its page, the game can be stepped through.
func Game(record *datasets.Game, g analysis.Game) view.View {
	data := struct {
		Black  string      `json:"black"`
		White  string      `json:"white"`
		Result game.Result `json:"result"`
		analysis.Game
	}{record.Black, record.White, record.Result, g}
	title, moves := view.GameTitle(record), gameTable(g)
	var section view.Section
	section.Add(view.Only(view.OffPage, view.Text(title), moves), view.Text(g.Verdict), view.Only(view.OffPage, turningDiagram(record, g)),
		view.Annotated(record, g), view.Note(analysis.Legend), view.Figure{Name: "course", Chart: courseChart(g)},
		view.Only(view.OnPage, view.Details{Summary: "Every move", Blocks: []view.Block{moves}}))
	return view.View{Data: data, Kind: view.AnalysisPage, Title: "Game analysis", Subtitle: title, Sections: []view.Section{section}}
}

// turningDiagram stands in for the replay where there is no page.
func turningDiagram(record *datasets.Game, g analysis.Game) view.Diagram {
	shown, caption := record.Final(), "The last position"
	if g.Turn >= 0 {
		shown, caption = record.After(g.Turn), "Before that move"
	} else if g.OpeningPlies > 0 {
		shown, caption = record.After(g.OpeningPlies), "Where the players took over"
	}
	return view.Diagram{Position: shown, Caption: fmt.Sprintf("%s: %v", caption, shown)}
}

func courseChart(g analysis.Game) chart.Chart {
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
	return chart.Chart{
		Title: "The course of the game", X: chart.Axis{Label: "Move", Scale: chart.Whole},
		Y: chart.Axis{Label: "Black's advantage (pieces)", Min: -edge - 0.5, Max: edge + 0.5}, Layers: []chart.Layer{proved, estimate},
	}
}
