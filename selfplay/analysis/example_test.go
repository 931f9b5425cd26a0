package analysis_test

import (
	"context"
	"fmt"

	"alquerque/game"
	"alquerque/selfplay/analysis"
)

func Example() {
	ctx := context.Background()
	analyst := analysis.New(analysis.Options{ProofNodes: 100_000})
	p, _ := game.ParseFEN("2w2/1w3/5/1b1b1/2b2 b 0")
	best := analyst.Position(ctx, p).Moves[0]
	fmt.Println(best.Move, best.Value)

	mistake, _ := p.ParseMove("c1-b1")
	fmt.Println(analyst.Game(ctx, p, []game.Move{mistake}).Verdict)
	// Output:
	// d2-c3 win
	// The game turned at 1. c1-b1. Black turns a win into a loss. b2-a3 wins.
}
