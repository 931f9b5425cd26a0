package scaling

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

func parse(t *testing.T, texts ...string) (specs []bot.Spec) {
	for _, text := range texts {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		specs = append(specs, spec)
	}
	return specs
}

func TestABudgetIsReadOffTheTimings(t *testing.T) {
	s := survey{limit: limit{key: "nodes"}, budgets: []float64{1, 16, 256, 4096}, costs: []float64{0.01, 0.01, 0.16, 2.56}}
	for ms, want := range map[float64]float64{0.001: 1, 0.02: 30, 0.64: 1000, 100: 4000} {
		if got, _ := s.at(ms); got != want {
			t.Errorf("%v ms: got %v nodes, want %v", ms, got, want)
		}
	}
}

func TestACurveLosesItsBudgetFromItsName(t *testing.T) {
	bots := parse(t, "alphabeta:nodes=5,weights=plain", "mcts:iterations=5", "mcts:iterations=9", "alphabeta:depth=2,name=mine")
	got := curveNames(bots, []string{"nodes", "iterations", "iterations", "depth"})
	if want := "[alphabeta:weights=plain mcts:iterations=5 mcts:iterations=9 mine]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestPlanVersion1Opens(t *testing.T) {
	asked := request{Bots: []datasets.Bot{{Name: "mcts", Spec: "mcts"}}}
	p := &plan{path: "testdata/scaling-v1.json"}
	testkit.Check(t, p.load(asked))
	testkit.Check(t, p.makePlayers(parse(t, "mcts")))
	if len(p.players) != 2 || p.players[1].Name() != "mcts iterations=30" || p.Curves[0].Budgets[1].Milliseconds != 0.03 || p.Games != 60 {
		t.Errorf("got %+v", p)
	}
	text, err := os.ReadFile(p.path)
	testkit.Check(t, err)
	p = &plan{path: testkit.File(t, planFile, strings.Replace(string(text), `"version": 1`, `"version": 2`, 1))}
	if err := p.load(asked); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer version gives %v", err)
	}
}
