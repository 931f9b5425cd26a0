package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
	"alquerque/solver"
)

func TestRulesPositionsShowTheirBugs(t *testing.T) {
	for name, set := range questions.Sets() {
		if isTrialSet(name) {
			continue
		}
		if !slices.IsSortedFunc(set, smallestFirst) {
			t.Errorf("%s is not in order of size", name)
		}
		for _, q := range set {
			if len(q.Position.Moves()) == 0 {
				t.Errorf("%s: %s is over", name, q.Command())
			}
			// A bot that lacks the only legal move cannot hide it.
			showsOne := len(q.Position.Moves()) == 1 || slices.Contains([]string{"capture-path", "start-position", "score-side"}, name) ||
				name == "position-fen" && questions.HasEveryStep(q.Position)
			for b := range model.BugCount {
				showsOne = showsOne || model.Breaks[b] == name && model.Shows(q, b, true)
			}
			if !showsOne {
				t.Errorf("%s: %s shows nothing", name, q.Command())
			}
		}
	}
}

func TestAnUnknownSetIsRefused(t *testing.T) {
	if err := rewrite(filepath.Join(t.TempDir(), "positions.txt"), "legal,shortest", ""); err == nil || !strings.Contains(err.Error(), `no set "shortest"`) {
		t.Errorf("got %v", err)
	}
}

func TestTrialsPositionsAreProved(t *testing.T) {
	testkit.Slow(t)
	prover := solver.NewProver(testtables.Build(t, 6), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, plan := range trialPlans {
		tests, controls := questions.Sets()[plan.name+"/test"], questions.Sets()[plan.name+"/control"]
		if len(tests) < fewestTests || len(controls) != controlCount || !slices.IsSortedFunc(tests, smallestFirst) {
			t.Errorf("%s has %d tests and %d controls, or they are out of order", plan.name, len(tests), len(controls))
		}
		seen := map[game.Position]bool{}
		for i, q := range slices.Concat(tests, controls) {
			kinds, isTest := plan.controls, i < len(tests)
			if isTest {
				kinds = []kind{plan.tests}
			}
			if !slices.Equal(q.Right, rightMoves(q.Position, q.Wins, value)) || !slices.ContainsFunc(kinds, func(k kind) bool { return k.fits(q) }) {
				t.Errorf("%s: %v are not the right moves in %v, or it is of another kind", plan.name, q.Right, q.Position)
			}
			if seen[q.Position.Canonical()] || anyMisses(model.Ordinary[:4], q, model.None) {
				t.Errorf("%s: %v is there twice, or a correct search misses it", plan.name, q.Position)
			}
			seen[q.Position.Canonical()] = true
			for _, b := range plan.bugs {
				if rate := model.Material(4).MissRate(q, b); isTest && rate < 0.5 || !isTest && rate > 0 {
					t.Errorf("%s: bug %d misses %v at a rate of %v", plan.name, b, q.Position, rate)
				}
			}
		}
	}
}

func TestDepthControlsAreProved(t *testing.T) {
	testkit.Slow(t)
	prover := solver.NewProver(testtables.Build(t, 6), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, plies := range []int{2, 3} {
		controls := questions.Sets()[questions.DepthSet(plies)]
		if len(controls) != controlCount {
			t.Errorf("there are %d controls of %d plies", len(controls), plies)
		}
		for _, q := range controls {
			planned := slices.ContainsFunc(depthPlans, func(plan depthPlan) bool { return plan.plies == plies && plan.kind.fits(q) && plan.misleads(q) })
			if !slices.Equal(q.Right, rightMoves(q.Position, true, value)) || !planned || anyMisses(model.Ordinary[:4], q, model.None) {
				t.Errorf("%v is no control of %d plies, or %v are not its right moves", q.Position, plies, q.Right)
			}
		}
	}
}

func TestPositionsHoldUnderTheOtherLimit(t *testing.T) {
	testkit.Slow(t)
	prover := solver.NewProver(testtables.Open(t, testtables.Dir(t, 6, game.Rules{QuietLimit: questions.OtherLimit}), game.Rules{QuietLimit: questions.OtherLimit}), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, q := range questions.UnderOtherLimit(slices.Concat(questions.Sets()["limit-late/test"], questions.Sets()["limit-late/control"], questions.Sets()[questions.DepthSet(3)])) {
		wins := rightMoves(q.Position, true, value)
		if !endsWithin(q.Position, 3, true) || slices.ContainsFunc(wins, func(m game.Move) bool { return !slices.Contains(q.Right, m) }) {
			t.Errorf("%v: %v win, and %v count as right", q.Position, wins, q.Right)
		}
	}
}
