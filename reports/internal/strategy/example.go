package strategy

import (
	"fmt"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/solver"
)

// Example is a position from the games with a move that is proved right and one
// that is proved wrong.
type Example struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	Right    game.Move     `json:"right"`
	Wrong    game.Move     `json:"wrong"`
}

// exampleChoice keeps the clearest example that it is shown.
type exampleChoice struct {
	best  *Example
	merit int
}

// consider prefers a full board with level material, where the player went wrong.
func (c *exampleChoice) consider(v judgedChoice, right, wrong game.Move) {
	p := v.item.position
	merit := 100 + p.PieceCount() - 3*max(lead(p), -lead(p)) - p.Quiet()/4
	if v.item.played == wrong {
		merit += 2
	}
	if merit > c.merit {
		c.best, c.merit = &Example{p, v.answer.value, right, wrong}, merit
	}
}

// beside sets the example, if there is one, beside some tables.
func (e *Example) beside(tables page.Group) page.Block {
	if e == nil {
		return tables
	}
	outcome := fmt.Sprintf("%v wins, and %v lets the win go", e.Right, e.Wrong)
	if e.Value == solver.Draw {
		outcome = fmt.Sprintf("%v holds the draw, and %v loses", e.Right, e.Wrong)
	}
	caption := fmt.Sprintf("%s to move: %s.", format.Side(e.Position.Side()), outcome)
	return page.Row{tables, page.Diagram{Position: e.Position, Move: e.Right, Caption: caption}}
}
