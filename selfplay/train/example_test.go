package train_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"alquerque/eval"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/train"
	"alquerque/solver"
)

// The sizes here are tiny, so that the example takes a moment. With zero Options,
// Run trains for ten minutes and finds its own tables.
func ExampleRun() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	tablesDir, out := filepath.Join(dir, "tables"), filepath.Join(dir, "training")
	if err := solver.BuildTables(ctx, tablesDir, solver.BuildOptions{Pieces: 4}); err != nil {
		log.Fatal(err)
	}
	tables := must(solver.LoadTables(ctx, tablesDir, solver.BuildOptions{}))
	defer tables.Close()

	state := must(train.Run(ctx, out, train.Options{
		Generations: 1, Games: 600, MatchGames: 40, FinalGames: 100, Tables: tables,
		Player: must(bot.Parse("alphabeta:nodes=40,random=0.05")), Judge: must(bot.Parse("alphabeta:nodes=40")),
	}))
	fmt.Println("champion: generation", state.Champion)
	fmt.Println("stronger than at the start:", state.Final.EloLow > 0)
	weights := must(eval.Load(train.WeightsPath(out)))
	fmt.Println("has a network:", weights.Network() != nil)
	// Output:
	// champion: generation 1
	// stronger than at the start: true
	// has a network: true
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
