package check

import (
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
)

// failedTrials returns the checks whose trials a correct bot of this style fails.
func failedTrials(t *testing.T, odd model.Style) (failed []Check) {
	spec, options := inProcess(t, model.Engine{Style: odd}), Options{Seed: odd.Seed, Workers: 1}
	standard, other := newSubject(spec, game.Rules{}, options), newSubject(spec, game.Rules{QuietLimit: questions.OtherLimit}, options)
	if odd.Depth > 0 { // it would only answer the same again
		standard.higher, other.higher = nil, nil
	}
	for _, r := range rules {
		var c Check
		var err error
		if r.name == "quiet-limit-option" {
			c, err = other.runTrial(t.Context(), r.name, r.questionsOf("limit-late").underOtherLimit())
		} else if r.trials != nil {
			c, err = standard.runTrials(t.Context(), r)
		} else if r.name == "score-side" {
			c, err = r.test(t.Context(), standard, r)
		}
		testkit.Check(t, err)
		if c.Name = r.name; c.Status == Fail {
			failed = append(failed, c)
		}
	}
	return failed
}

// unseenStyle returns a correct bot that played no part in the choice of the controls.
func unseenStyle(seed uint64) model.Style {
	odd := model.RandomStyle(1_000_000 + seed)
	odd.Blunders = []float64{0, 0, 0, 0.03, 0.2}[seed%5]
	if seed%12 == 0 {
		odd.Depth = 0 // as deep as it is told
	}
	return odd
}

func TestOddBotsAreNeverAccused(t *testing.T) {
	testkit.Slow(t)
	for seed := range 100 * *seeds {
		odd := unseenStyle(seed)
		for _, c := range failedTrials(t, odd) {
			t.Errorf("%+v fails %s: %s", odd, c.Name, c.Reason)
		}
	}
}

// These bots never meet the ending that a trial tests, and their evaluation solves its controls.
func TestAGoodEvaluationIsNotTakenForDepth(t *testing.T) {
	for _, depth := range []int{1, 2} {
		odd := model.Style{Depth: depth, Quiescence: true, Trained: true, IgnoresCount: true}
		for _, c := range slices.Concat(failedTrials(t, odd), failedTrials(t, odd.With(func(s *model.Style) { s.Extends = true }))) {
			t.Errorf("at depth %d it fails %s: %s", depth, c.Name, c.Reason)
		}
	}
}
