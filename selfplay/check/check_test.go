package check

import (
	"context"
	"encoding/json"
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

var seeds = flag.Uint64("seeds", 1, "seeds for each built-in bot that must pass; there are 100 odd searches for each too")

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

func TestEachBugFailsItsOwnCheckAlone(t *testing.T) {
	for b := model.None + 1; b < model.BugCount; b++ {
		t.Run(fmt.Sprint(int(b), "-", model.Breaks[b]), func(t *testing.T) {
			throughUGI := b == model.AnswersTwice || b == model.StepsBackward || b == model.Limit80 // one of protocol, moves and choices
			if !throughUGI {
				testkit.Slow(t)
			}
			want := []string{model.Breaks[b]}
			if b == model.NoMovesDraws {
				want = questions.Endings
			} else if b == model.LimitWins {
				want = []string{"quiet-limit"} // it steps on to the limit, as a bot without one does
			}
			// An engine that trusts the moves it is told shows fewer bugs.
			e := model.Engine{Style: model.Ordinary[int(b)%4], Bugs: model.Bugs{b}, Strict: b%2 == 0 || b == model.MergesPaths || b == model.FirstPieceOnly}
			spec := inProcess(t, e)
			if throughUGI || b < model.RanksReversed || b == model.WritesOnlyEnds || b == model.ScoresForBlack || b == model.OptionIgnored {
				spec = specOf(t, e, "depth=4")
			}
			result := run(t, spec, 0)
			if got := result.named(Fail); !slices.Equal(got, want) {
				t.Errorf("failed %v, want %v, which is %+v", got, want, result.find(model.Breaks[b]))
			}
			if e.Style, e.Strict = model.Material(0), e.Strict || b == model.Promotes; b >= model.RanksReversed && b != model.OptionIgnored {
				if got := run(t, inProcess(t, e), 0).named(Fail); !slices.Equal(got, want) {
					t.Errorf("from one ply up it failed %v, want %v", got, want)
				}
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

// queryChecks returns the names of the checks of queries, by their status.
func queryChecks(t *testing.T, e model.Engine) map[Status][]string {
	s, names := newSubject(specOf(t, e, "depth=1"), game.Rules{}, Options{Workers: 1}), map[Status][]string{}
	defer s.close()
	for _, r := range rules {
		if strings.HasPrefix(r.name, "query-") {
			c, err := s.check(t.Context(), r)
			testkit.Check(t, err)
			names[c.Status] = append(names[c.Status], r.name)
		}
	}
	return names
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
		got := queryChecks(t, model.Engine{Style: model.Material(1), Bugs: model.Bugs{b}, Queries: "answers"})
		if !slices.Equal(got[Fail], want) || len(got[Pass]) != 3-len(want) {
			t.Errorf("%s: got %v, want %v to fail", model.Breaks[b], got, want)
		}
	}
}

func TestQueriesAreOptional(t *testing.T) {
	testkit.Slow(t)
	for _, queries := range []string{"", "crashes", "false", "none", "1", "unknown query"} {
		if got := queryChecks(t, model.Engine{Style: model.Material(1), Queries: queries}); len(got[unsupported]) != 3 {
			t.Errorf("%q: got %v", queries, got)
		}
	}
}

func TestGoodBotsPassEverything(t *testing.T) {
	testkit.Slow(t)
	for _, spec := range []bot.Spec{parse(t, "alphabeta:nodes=2000"), specOf(t, model.Engine{Style: model.Material(0), Strict: true}, "depth=1")} {
		if result := run(t, spec, 0); result.Status() != Pass {
			t.Errorf("%s: failed %v, inconclusive %v", spec.Kind(), result.named(Fail), result.named(Inconclusive))
		}
	}
}

func TestBuiltInSearchesPassAtAnyBudget(t *testing.T) {
	testkit.Slow(t)
	for _, text := range []string{
		"level:1", "level:5", "alphabeta:depth=1", "alphabeta:depth=2,weights=plain,exact=true", "alphabeta:depth=3,noise=1", "alphabeta:nodes=10",
		"alphabeta:nodes=30,weights=plain", "alphabeta:nodes=100,random=0.03", "mcts:iterations=1", "mcts:iterations=50,temperature=1",
		"mcts:iterations=20,weights=plain", "mcts:iterations=10,leaf=playout", "mcts:iterations=100,leaf=playout,proofs=false",
	} {
		for seed := range *seeds {
			if spec := parse(t, text); seed == 0 || !spec.Deterministic() {
				if result := run(t, spec, seed); result.Status() != Pass {
					t.Errorf("%s with seed %d: failed %v, inconclusive %v", text, seed, result.named(Fail), result.named(Inconclusive))
				}
			}
		}
	}
}

func TestAWeakBotPassesNoTrial(t *testing.T) {
	result := run(t, parse(t, "random"), 0)
	for _, r := range rules {
		if !r.enginesOnly && !r.optional && (result.find(r.name).Status == Pass) != (r.trials == nil) {
			t.Errorf("got %+v", result.find(r.name))
		}
	}
}

func TestALowLimitIsRaised(t *testing.T) {
	testkit.Slow(t)
	for _, keys := range []string{"", "depth=1", "nodes=10"} {
		e := model.Engine{Style: model.Material(0), Bugs: model.Bugs{model.Limit80}}
		if got := run(t, specOf(t, e, keys), 0).find("quiet-limit"); got.Status != Fail || !slices.Contains(got.Failure.Commands, "go depth 4") {
			t.Errorf("%q: %+v", keys, got)
		}
	}
}

func TestResigningIsInconclusive(t *testing.T) {
	// The bots resign always, when behind, when far behind, and when they see the end.
	for _, below := range []int{math.MaxInt, -1, -250, -550, -10_000} {
		result := run(t, inProcess(t, model.Engine{Style: model.Material(3), ResignsBelow: below}), 0)
		if result.Status() != Inconclusive || !slices.ContainsFunc(result.Checks, func(c Check) bool { return strings.Contains(c.Reason, "resigned") }) {
			t.Errorf("below %d: failed %v, inconclusive %v", below, result.named(Fail), result.named(Inconclusive))
		}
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
		spec := specOf(t, model.Engine{Style: model.Material(4).With(func(s *model.Style) { s.Seed = 1 }), Bugs: model.Bugs{b}}, "depth=4")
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

// The sample is what an earlier release printed, less most of its checks.
func TestTheJSONKeepsItsForm(t *testing.T) {
	stored, err := os.ReadFile("testdata/check-v1.json")
	testkit.Check(t, err)
	var result Result
	const fen = "5/3w1/5/5/4b b 0"
	testkit.Check(t, json.Unmarshal([]byte(strings.Replace(string(stored), `"fen":"`+fen+`",`, "", 1)), &result))
	result.find("position-fen").Failure.Position, err = game.ParseFEN(fen)
	testkit.Check(t, err)
	again, err := json.Marshal(result)
	testkit.Check(t, err)
	now := run(t, parse(t, "random"), 0)
	if string(again)+"\n" != string(stored) || result.Status() != Fail || now.Format != result.Format || now.Version != result.Version {
		t.Errorf("got %s, and the format is now %s %d", again, now.Format, now.Version)
	}
}
