package fit_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

func ExampleGames() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "games")
	defer os.RemoveAll(dir)
	player, _ := bot.Parse("alphabeta:depth=2,weights=plain,noise=0.2")
	if _, err := selfplay.Generate(ctx, dir, selfplay.Options{Bots: []bot.Spec{player, player}, Games: 500}); err != nil {
		log.Fatal(err)
	}
	games, err := datasets.OpenAll(dir)
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Games(ctx, games, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("better than counting material:", result.LossAfter < result.LossBefore)
	fmt.Println("a stranded piece is worth less:", result.Weights.Worth(eval.Stranded) < 0)
	// Output:
	// better than counting material: true
	// a stranded piece is worth less: true
}
