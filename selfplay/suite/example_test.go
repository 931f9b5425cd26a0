package suite_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/selfplay/bot"
	"alquerque/selfplay/suite"
)

// This tests whether a bot has become worse, on the suite that ships.
func Example() {
	standard, err := suite.Open("")
	if err != nil {
		log.Fatal(err)
	}
	run := func(text string) *suite.Result {
		spec, err := bot.Parse(text)
		if err != nil {
			log.Fatal(err)
		}
		result, err := standard.Run(context.Background(), spec, suite.RunOptions{})
		if err != nil {
			log.Fatal(err)
		}
		return result
	}
	before, now := run("alphabeta:nodes=200"), run("random")
	score, _ := standard.Score(now)
	fmt.Printf("%d of %d right: %s\n", score.Right, score.Positions, standard.Compare(now, before, 0.05).Verdict)
	// Output:
	// 246 of 1000 right: fail
}
