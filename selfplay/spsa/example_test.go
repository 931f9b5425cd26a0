package spsa_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/selfplay/bot"
	"alquerque/selfplay/spsa"
)

func ExampleTune() {
	spec, err := bot.Parse("alphabeta:nodes=60,weights=plain,noise=2")
	if err != nil {
		log.Fatal(err)
	}
	// With no parameters it would choose them, and with no Games it would stop when gains end.
	noise := spsa.Parameter{Name: "noise", Start: 2, Min: 0, Max: 3, Step: 1}
	result, err := spsa.Tune(context.Background(), spec, []spsa.Parameter{noise}, spsa.Options{Games: 200, TestGames: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("less noise is better:", result.Tested[0] < noise.Start)
	// Output: less noise is better: true
}
