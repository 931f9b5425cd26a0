package check

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
)

var seeds = flag.Uint64("seeds", 2, "seeds for each built-in bot that must not be accused; there are 5 odd engines and 100 odd searches for each too")

func run(t *testing.T, spec bot.Spec, seed uint64) *Result {
	t.Helper()
	result, err := Run(t.Context(), spec, Options{Seed: seed, Workers: 1})
	testkit.Check(t, err)
	return result
}

func parse(t *testing.T, text string) bot.Spec {
	spec, err := bot.Parse(text)
	testkit.Check(t, err)
	return spec
}

func (r *Result) named(status Status) (names []string) {
	for _, c := range r.Checks {
		if c.Status == status {
			names = append(names, c.Name)
		}
	}
	return names
}

func (r *Result) find(name string) Check {
	return r.Checks[slices.IndexFunc(r.Checks, func(c Check) bool { return c.Name == name })]
}

// otherName holds the bugs that may fail another check in place of their own. Its report still shows the wrong move.
var otherName = map[model.Bug]string{
	model.StraightChains: "chain-continues", model.LimitWins: "quiet-limit", model.OriginOccupied: "capture-path",
}

func TestEachBugFailsItsOwnCheckAlone(t *testing.T) {
	for b := model.None + 1; b < model.BugCount; b++ {
		t.Run(fmt.Sprint(int(b), "-", model.Breaks[b]), func(t *testing.T) {
			if b != model.AnswersTwice && b != model.StepsBackward && b != model.Limit80 { // one of protocol, moves and choices
				testkit.Slow(t)
			}
			t.Parallel()
			want := []string{model.Breaks[b]}
			if b == model.NoMovesDraws {
				want = questions.Endings
			}
			// An engine that trusts the moves it is told shows fewer bugs.
			e := model.Engine{Style: model.Ordinary[int(b)%4], Bug: b, Strict: b%2 == 0 || b == model.MergesPaths || b == model.FirstPieceOnly}
			result := run(t, specOf(t, e, "depth=4"), 0)
			if got := result.named(Fail); !slices.Equal(got, want) && !slices.Equal(got, []string{otherName[b]}) {
				t.Errorf("failed %v, want %v, which is %+v", got, want, result.find(model.Breaks[b]))
			}
		})
	}
}

func TestEveryCheckHasAPlantedBug(t *testing.T) {
	for _, r := range rules {
		if !slices.Contains(model.Breaks[:], r.name) && !strings.HasPrefix(r.name, "query-") {
			t.Errorf("no bug breaks %s", r.name)
		}
	}
}

// The engine is too weak for any trial, so only its responses can show these bugs.
func TestQueriesShowBugsAtAnyStrength(t *testing.T) {
	testkit.Slow(t)
	for b, want := range map[model.Bug][]string{
		model.None:             nil,
		model.LongestOnly:      {"query-moves", "query-perft"},
		model.MergesPaths:      {"query-moves", "query-perft"},
		model.Limit80:          {"query-result"},
		model.BlockedDraws:     {"query-result"},
		model.LimitBeforeBlock: {"query-result"},
	} {
		result := run(t, specOf(t, model.Engine{Style: model.Material(1), Bug: b, Queries: "answers"}, "depth=1"), 0)
		if got := result.named(Fail); !slices.Equal(got, want) || result.Unsupported != nil {
			t.Errorf("%s: failed %v, want %v; left out %v", model.Breaks[b], got, want, result.Unsupported)
		}
	}
}

func TestQueriesAreOptional(t *testing.T) {
	testkit.Slow(t)
	for _, queries := range []string{"", "crashes", "false", "none", "1", "unknown query"} {
		result := run(t, specOf(t, model.Engine{Style: model.Material(1), Queries: queries}, "depth=1"), 0)
		if result.Count(Fail) > 0 || len(result.Unsupported) != 3 {
			t.Errorf("%q: failed %v, and left out %v", queries, result.named(Fail), result.Unsupported)
		}
	}
}

func TestGoodBotsPassEverything(t *testing.T) {
	testkit.Slow(t)
	for _, spec := range []bot.Spec{parse(t, "alphabeta:nodes=2000"), specOf(t, model.Engine{Style: model.Ordinary[3], Strict: true}, "depth=4")} {
		if result := run(t, spec, 0); result.Count(Pass) != len(result.Checks) {
			t.Errorf("%s: failed %v, inconclusive %v", spec.Kind(), result.named(Fail), result.named(Inconclusive))
		}
	}
}

func TestCorrectBotsAreNeverAccused(t *testing.T) {
	testkit.Slow(t)
	specs := bot.Levels()
	for _, text := range []string{
		"random", "alphabeta:depth=1", "alphabeta:depth=2", "alphabeta:depth=1,weights=plain", "alphabeta:depth=2,weights=plain,exact=true",
		"alphabeta:depth=3", "alphabeta:depth=4,weights=plain", "alphabeta:nodes=300", "mcts:iterations=50", "alphabeta:nodes=10", "alphabeta:nodes=30,weights=plain", "alphabeta:nodes=100,random=0.03", "alphabeta:depth=3,noise=1",
		"alphabeta:depth=3,noise=3,weights=plain", "mcts:iterations=1", "mcts:iterations=5", "mcts:iterations=20,weights=plain",
		"mcts:iterations=10,leaf=playout", "mcts:iterations=60,leaf=playout", "mcts:iterations=300,leaf=playout,proofs=false",
	} {
		specs = append(specs, parse(t, text))
	}
	for seed := range *seeds {
		for _, spec := range specs {
			if seed == 0 || !spec.Deterministic() {
				expectNoFailure(t, spec, seed)
			}
		}
	}
	for seed := range 5 * *seeds {
		expectNoFailure(t, specOf(t, model.Engine{Style: unseenStyle(seed), Strict: true}, "depth=1"), seed)
	}
}

func expectNoFailure(t *testing.T, spec bot.Spec, seed uint64) {
	result := run(t, spec, seed)
	for _, name := range result.named(Fail) {
		t.Errorf("%v with seed %d fails %s: %s", spec, seed, name, result.find(name).Reason)
	}
}

func TestAWeakBotPassesNoTrial(t *testing.T) {
	result := run(t, parse(t, "random"), 0)
	for _, r := range rules {
		if !r.enginesOnly && (result.find(r.name).Status == Pass) != (r.trials == nil) {
			t.Errorf("got %+v", result.find(r.name))
		}
	}
}

func TestAnEngineWithoutALimitIsAskedToSearchDeeper(t *testing.T) {
	testkit.Slow(t)
	e := model.Engine{Style: model.Material(0), Bug: model.Limit80}
	if got := run(t, specOf(t, e, ""), 0).find("quiet-limit"); got.Status != Fail || !slices.Contains(got.Failure.Commands, "go depth 4") {
		t.Errorf("without a limit: %+v", got)
	}
	if got := run(t, specOf(t, e, "depth=1"), 0).find("quiet-limit"); got.Status != Inconclusive {
		t.Errorf("with a limit of its own: %+v", got)
	}
}

func TestResigningIsNoFailure(t *testing.T) {
	testkit.Slow(t)
	result := run(t, specOf(t, model.Engine{Style: model.Material(2), Resigns: true}, "depth=2"), 0)
	if result.Count(Fail) > 0 || !strings.Contains(result.find("step-sideways").Reason, "resigned") {
		t.Errorf("failed %v, and step-sideways is %+v", result.named(Fail), result.find("step-sideways"))
	}
}

func TestSlowIsNotHung(t *testing.T) {
	testkit.Slow(t)
	for slowFrom, want := range map[int]Status{1: Fail, 2: Inconclusive} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			result := run(t, specOf(t, model.Engine{Style: model.Material(1), SlowFrom: slowFrom}, "depth=9,timeout=5s"), 0)
			if result.find("go").Status != want || result.find("blocked").Status != Inconclusive {
				t.Errorf("got %+v", result.Checks)
			}
		})
	}
}

func TestAFailuresCommandsBringTheSameAnswer(t *testing.T) {
	testkit.Slow(t)
	for _, b := range []model.Bug{model.StepsBackward, model.Limit80, model.MovesUncounted} {
		spec := specOf(t, model.Engine{Style: model.Material(4).With(func(s *model.Style) { s.Seed = 1 }), Bug: b}, "depth=4")
		failure := run(t, spec, 7).find(model.Breaks[b]).Failure
		if failure == nil {
			t.Fatalf("%s did not fail", model.Breaks[b])
		}
		session, err := spec.OpenSession(t.Context(), game.Rules{})
		testkit.Check(t, err)
		defer session.Close()
		lines, err := session.Ask(t.Context(), "bestmove", failure.Commands...)
		testkit.Check(t, err)
		if move := strings.TrimPrefix(lines[len(lines)-1], "bestmove "); !strings.HasPrefix(failure.Got, move) || strings.Contains(failure.Expected, move) {
			t.Errorf("%+v brought %s", failure, move)
		}
	}
}

func TestWhatIsNoVerdictIsAnError(t *testing.T) {
	for _, spec := range []bot.Spec{{}, parse(t, "ugi:cmd=./no-such-program"), specOf(t, model.Engine{}, "option.Unknown=1")} {
		if _, err := Run(t.Context(), spec, Options{}); err == nil {
			t.Errorf("%v was checked", spec)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Progress: func(string, int64, int64) { cancel() }}
	if _, err := Run(ctx, parse(t, "random"), options); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run gave %v", err)
	}
}

func TestChanceIsFishersTest(t *testing.T) {
	// Three of four misses fall on four tests among eight questions: (4*4 + 1) / 70.
	got := trial{tests: tally{4, make([]answer, 3)}, controls: tally{4, make([]answer, 1)}}.chance()
	if math.Abs(got-17.0/70) > 1e-12 {
		t.Errorf("got %v", got)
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
