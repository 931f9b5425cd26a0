package eval_test

import (
	"fmt"
	"log"

	"alquerque/eval"
	"alquerque/game"
)

func ExampleNewFeatureSet() {
	features, err := eval.NewFeatureSet(eval.Features(), eval.CustomFeature{
		Name:    "middle_file",
		Meaning: "a piece on file c",
		Count: func(p game.Position) int {
			return (p.Mover() & game.File(2)).Count() - (p.Other() & game.File(2)).Count()
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Package fit learns these numbers from games.
	weights, err := features.New(map[string]float64{"material": 1, "middle_file": 0.25}, 1)
	if err != nil {
		log.Fatal(err)
	}
	p, err := game.ParseFEN("w4/5/5/5/2b1b b 0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(weights.Evaluate(p))
	// Output: 125
}
