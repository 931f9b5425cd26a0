package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"alquerque/datasets"
	"alquerque/selfplay"
	"alquerque/selfplay/sweep"
)

func ExampleRun() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	result, err := sweep.Run(context.Background(), dir, sweep.Options{
		Setting: sweep.QuietLimit,
		Values:  []string{"10", "40"},
		Play:    selfplay.Options{Games: 4, Seed: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range result.Points {
		games, err := datasets.Open(point.Dataset)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(games.Len(), "games with the limit", games.Settings.Rules.Limit())
	}
	// Output:
	// 4 games with the limit 10
	// 4 games with the limit 40
}
