package bench

import (
	"fmt"

	"alquerque/internal/view"
)

// Result is what [Measure] found.
type Result struct {
	Signature string `json:"signature"`
	Speeds
	Yardsticks Speeds `json:"yardsticks,omitzero"`
}

// View shows each speed beside the yardstick's.
func (r Result) View() view.View {
	var table view.Table
	row := func(work string, ours, theirs float64) {
		ratio := ""
		if theirs > 0 {
			ratio = fmt.Sprintf("%.2fx the yardstick's %.0f", ours/theirs, theirs)
		}
		table.Add(work, fmt.Sprintf("%12.0f a second", ours), ratio)
	}
	row("perft leaves", r.Perft, r.Yardsticks.Perft)
	row("random playouts", r.Playouts, r.Yardsticks.Playouts)
	row("plain UCT iterations", r.UCT, r.Yardsticks.UCT)
	row("alpha-beta nodes", r.AlphaBeta, r.Yardsticks.AlphaBeta)
	table.Add("signature", r.Signature)
	return view.Of(r, table)
}
