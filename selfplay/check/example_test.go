package check_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/selfplay/bot"
	"alquerque/selfplay/check"
)

// A bot that plays at random breaks no rule, but is too weak to show that it knows how games end.
func Example() {
	spec, err := bot.Parse("random")
	if err != nil {
		log.Fatal(err)
	}
	result, err := check.Run(context.Background(), spec, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Checks {
		if c.Status == check.Fail || c.Name == "far-rank" || c.Name == "blocked" {
			fmt.Printf("%s: %s\n", c.Status, c.Rule)
		}
	}
	// Output:
	// pass: A piece on its far rank makes no quiet step at all, not even sideways.
	// inconclusive: The side to move loses if it has no legal move.
}
