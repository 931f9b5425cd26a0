package bench

import (
	"context"
	"fmt"

	"alquerque/game"
	"alquerque/internal/view"
)

// Count is the number of move sequences of one length from a position.
type Count struct {
	FEN   game.Position        `json:"fen"`
	Depth int                  `json:"depth"`
	Nodes uint64               `json:"nodes"`
	Moves map[game.Move]uint64 `json:"moves,omitempty"`
}

// Perft counts them, and if split is set also those after each move. It returns when
// ctx ends, but the counting cannot be stopped, so the program should then exit.
func Perft(ctx context.Context, p game.Position, depth int, split bool) (Count, error) {
	counted := make(chan Count, 1)
	go func() { counted <- count(p, depth, split) }()
	select {
	case <-ctx.Done():
		return Count{}, ctx.Err()
	case c := <-counted:
		return c, nil
	}
}

func count(p game.Position, depth int, split bool) Count {
	c := Count{FEN: p, Depth: depth, Moves: map[game.Move]uint64{}}
	if !split || depth == 0 {
		c.Nodes = p.Perft(depth)
		return c
	}
	for _, m := range p.Moves() {
		c.Moves[m] = p.Play(m).Perft(depth - 1)
		c.Nodes += c.Moves[m]
	}
	return c
}

// View shows the moves in the generator's order, and then the total.
func (c Count) View() view.View {
	var table view.Table
	for _, m := range c.FEN.Moves() {
		if nodes, ok := c.Moves[m]; ok {
			table.Add(m.String(), fmt.Sprint(nodes))
		}
	}
	table.Add("nodes", fmt.Sprint(c.Nodes))
	return view.Of(c, table)
}
