package check

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func TestTheModelWithoutABugPlaysByTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(8).Draw(t, "p").WithQuiet(0)
		if got, want := newBoard(p, none).perft(2), p.Perft(2); got != want {
			t.Errorf("%v: got %d, want %d", p, got, want)
		}
	})
}

func TestRulesPositionsShowTheirBugs(t *testing.T) {
	for _, r := range rules {
		set := questions()[r.name]
		if !slices.IsSortedFunc(set, smallestFirst) {
			t.Errorf("%s is not in order of size", r.name)
		}
		for _, q := range set {
			if !isUnfinished(q.Position) || !slices.Equal(q.causes, causesIn(q, r.name)) {
				t.Errorf("%s: %s is over, or shows other bugs than %v", r.name, q.command(), q.causes)
			}
			// A bot that lacks the only legal move cannot hide it.
			showsOne := len(q.Position.Moves()) == 1 || r.name == "capture-path" || r.name == "start-position"
			for b := range bugCount {
				showsOne = showsOne || breaks[b] == r.name && shows(q, b, true)
			}
			if !showsOne {
				t.Errorf("%s: %s shows nothing", r.name, q.command())
			}
		}
	}
}

func TestStepsAndHopsAreTheOnlyMoveSomewhere(t *testing.T) {
	// The search found no position for these, which need the most blockers.
	forced := map[string]bool{"black [c1-c2]": true, "black [c3-c4]": true, "white [c3-d3]": true, "white [c3-b3]": true, "white [c5-d5]": true}
	for _, set := range questions() {
		for _, q := range set {
			forced[fmt.Sprint(q.Position.Side(), q.Position.Moves())] = true
		}
	}
	for _, side := range []game.Side{game.Black, game.White} {
		b := board{side: side}
		for at := range game.Board.All() {
			b.pieces[side], b.pieces[side.Opponent()] = at.Set(), 0
			moves := b.moves(nil)
			for enemy := range at.Neighbours().All() {
				b.pieces[side.Opponent()] = enemy.Set()
				moves = append(moves, b.moves(nil)...)
			}
			for _, m := range moves {
				if !forced[fmt.Sprint(side, []move{m})] {
					t.Errorf("%v is never forced to play %v", side, m)
				}
			}
		}
	}
}

func TestTrialsPositionsAreProved(t *testing.T) {
	prover := solver.NewProver(testtables.Build(t, 6), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, plan := range trialPlans {
		tests, controls := questions()[plan.name+"/test"], questions()[plan.name+"/control"]
		if len(tests) < fewestTests || len(controls) != controlCount || !slices.IsSortedFunc(tests, smallestFirst) {
			t.Errorf("%s has %d tests and %d controls, or they are out of order", plan.name, len(tests), len(controls))
		}
		seen := map[game.Position]bool{}
		for i, q := range slices.Concat(tests, controls) {
			kinds, isTest := plan.controls, i < len(tests)
			if isTest {
				kinds = []kind{plan.tests}
			}
			if !slices.Equal(q.right, rightMoves(q.Position, q.wins, value)) || !slices.ContainsFunc(kinds, func(k kind) bool { return k.fits(q) }) {
				t.Errorf("%s: %v are not the right moves in %v, or it is of another kind", plan.name, q.right, q.Position)
			}
			if seen[q.Position.Canonical()] || anyMisses(ordinary[:4], q, none) {
				t.Errorf("%s: %v is there twice, or a correct search misses it", plan.name, q.Position)
			}
			seen[q.Position.Canonical()] = true
			for _, b := range plan.bugs {
				if rate := material(4).missRate(q, b); isTest && rate < 0.5 || !isTest && rate > 0 {
					t.Errorf("%s: bug %d misses %v at a rate of %v", plan.name, b, q.Position, rate)
				}
			}
		}
	}
}

func TestDepthControlsAreProved(t *testing.T) {
	prover := solver.NewProver(testtables.Build(t, 6), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, plies := range []int{2, 3} {
		controls := questions()[depthSet(plies)]
		if len(controls) != controlCount {
			t.Errorf("there are %d controls of %d plies", len(controls), plies)
		}
		for _, q := range controls {
			planned := slices.ContainsFunc(depthPlans, func(plan depthPlan) bool { return plan.plies == plies && plan.kind.fits(q) && plan.misleads(q) })
			if !slices.Equal(q.right, rightMoves(q.Position, true, value)) || !planned || anyMisses(ordinary[:4], q, none) {
				t.Errorf("%v is no control of %d plies, or %v are not its right moves", q.Position, plies, q.right)
			}
		}
	}
}

func TestPositionsHoldUnderTheOtherLimit(t *testing.T) {
	prover := solver.NewProver(testtables.Open(t, testtables.Dir(t, 6, game.Rules{QuietLimit: otherLimit}), game.Rules{QuietLimit: otherLimit}), 64<<20)
	value := func(p game.Position) solver.Value { return prover.Solve(t.Context(), p, solver.Limits{}).Value }
	for _, q := range underOtherLimit(slices.Concat(questions()["limit-late/test"], questions()["limit-late/control"], questions()[depthSet(3)])) {
		wins := rightMoves(q.Position, true, value)
		if !endsWithin(q.Position, 3, true) || slices.ContainsFunc(wins, func(m game.Move) bool { return !slices.Contains(q.right, m) }) {
			t.Errorf("%v: %v win, and %v count as right", q.Position, wins, q.right)
		}
	}
}

func TestTheManualNamesEveryCheck(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/check.md")
	testkit.Check(t, err)
	for _, r := range rules {
		if !strings.Contains(string(page), "`"+r.name+"`") {
			t.Errorf("%s is missing", r.name)
		}
	}
}
