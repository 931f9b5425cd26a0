package solver_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/game"
	"alquerque/solver"
)

func Example() {
	ctx := context.Background()
	tables, err := solver.LoadTables(ctx, "", solver.BuildOptions{}) // the default set, built on first use
	if err != nil {
		log.Fatal(err)
	}
	defer tables.Close()

	// The same board is won or drawn, depending on the quiet steps already made.
	p, _ := game.ParseFEN("w4/5/5/w1b2/2b2 b 22")
	fmt.Println(tables.Probe(p))
	fmt.Println(tables.Probe(p.WithQuiet(23)))

	p, _ = game.ParseFEN("1ww1b/2ww1/5/bb3/b4 w 26")
	prover := solver.NewProver(tables, 64<<20)
	fmt.Println(prover.Solve(ctx, p, solver.Limits{Nodes: 10_000_000}).Value)
	// Output:
	// win 18
	// draw 0
	// win
}

func ExampleOracle() {
	ctx := context.Background()
	oracle := solver.NewOracle(solver.OracleOptions{}) // Tables and a Cache would make it faster
	p, _ := game.ParseFEN("2w2/1w3/5/1b1b1/2b2 b 36")
	value := oracle.Value(ctx, p)
	fmt.Println(value, oracle.RightMoves(ctx, p, value))

	// Each value of a game is for the side to move, so this move hands White the win.
	mistake, _ := p.ParseMove("c1-b1")
	fmt.Println(oracle.Game(ctx, p, []game.Move{mistake}))
	// Output:
	// win [b2-b3 d2-d3 b2-c3 d2-e3 b2-a3 d2-c3 d2-e2 b2-a2]
	// [win win]
}
