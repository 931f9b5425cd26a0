package cluster

import (
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

func TestAUsersGoCodeIsNotSentToWorkers(t *testing.T) {
	defined, err := bot.Define(bot.Definition{Name: "mine", Version: "1", NewEvaluator: func(bot.Spec) (eval.Evaluator, error) { return eval.Plain(), nil }})
	testkit.Check(t, err)
	if _, err := configOf(defined, game.Rules{}); err == nil || !strings.Contains(err.Error(), "mine@1 is defined in this program") {
		t.Errorf("a defined bot: %v", err)
	}
	features, err := eval.NewFeatureSet(eval.Features(), eval.CustomFeature{Name: "pieces", Count: game.Position.PieceCount})
	testkit.Check(t, err)
	for name, refused := range map[string]bool{"pieces": true, "material": false} {
		weights, err := features.New(map[string]float64{name: 1}, 1)
		testkit.Check(t, err)
		spec, err := setupOf(t, "alphabeta").Bots[0].WithWeights(weights)
		testkit.Check(t, err)
		if _, err := configOf(spec, game.Rules{}); refused != (err != nil) || refused && !strings.Contains(err.Error(), "uses custom features") {
			t.Errorf("weights for %s: %v", name, err)
		}
	}
}
