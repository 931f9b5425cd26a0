package bot_test

import (
	"context"
	"fmt"
	"log"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/selfplay/bot"
)

func ExampleDefine() {
	mine, err := bot.Define(bot.Definition{
		Name:    "mine",
		Version: "1",
		Keys:    []bot.Key{{Name: "piece", Type: bot.Integer, Min: 50, Max: 200, Default: "100"}},
		NewEvaluator: func(spec bot.Spec) (eval.Evaluator, error) {
			piece := eval.Score(spec.Number("piece"))
			return eval.EvaluatorFunc(func(p game.Position) eval.Score {
				return piece * eval.Score(p.Mover().Count()-p.Other().Count())
			}), nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	spec, err := bot.ParseWith("mine:piece=120,depth=1", mine)
	if err != nil {
		log.Fatal(err)
	}
	player, err := spec.New(game.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()
	p, err := game.ParseFEN("w4/5/5/5/3bb b 0")
	if err != nil {
		log.Fatal(err)
	}
	choice, err := bot.Ask(context.Background(), player, bot.At(p))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(spec, "scores", choice.Score)
	// Output: mine@1:depth=1,piece=120 scores 120
}
