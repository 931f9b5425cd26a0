package ladder_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/selfplay/ladder"
)

func ExampleCalibrate() {
	result, err := ladder.Calibrate(context.Background(), ladder.Options{Levels: 3, Nodes: 100, Games: 60})
	if err != nil {
		log.Fatal(err)
	}
	for _, level := range result.Levels[1:] {
		fmt.Println(level.Bot.Name(), "beats the one below:", level.Step.EloLow > 0)
	}
	// Output:
	// level 2 beats the one below: true
	// level 3 beats the one below: true
}
