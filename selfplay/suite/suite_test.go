package suite

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/bot"
	"alquerque/solver"
	"alquerque/stats"
)

func checkProblem(t *testing.T, prover *solver.Prover, problem Problem) {
	t.Helper()
	p := problem.Position
	var right []game.Move
	best, moves := solver.Loss, p.Moves()
	for _, m := range moves {
		value := prover.Solve(t.Context(), p.Play(m), solver.Limits{}).Value.Opposite()
		if best = max(best, value); value == problem.Value {
			right = append(right, m)
		}
	}
	if best != problem.Value || !slices.Equal(right, problem.Right) || 2*len(right) > len(moves) || 2*len(right) == len(moves) && p.Jumpers() == 0 {
		t.Errorf("%+v is not a critical position with the right moves %v", problem, right)
	}
}

func TestStandardSuiteIsTrueWhereTablesReach(t *testing.T) {
	s, err := Open("")
	testkit.Check(t, err)
	prover, checked := solver.NewProver(testtables.Build(t, 6), 0), 0
	for _, problem := range s.Problems {
		if problem.Position.PieceCount() <= 6 {
			checkProblem(t, prover, problem)
			checked++
		}
	}
	if checked < len(s.Problems)/10 {
		t.Errorf("only %d of %d problems were checked", checked, len(s.Problems))
	}
}

func TestMakeFindsCriticalPositions(t *testing.T) {
	tables := testtables.Build(t, 5)
	recorded, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, testgames.Many(300)))
	testkit.Check(t, err)
	count := 10
	if testing.Short() {
		count = 3
	}
	for _, o := range []MakeOptions{{}, {Games: recorded}, {Subtle: 4}} {
		o.Oracle, o.Count, o.MinPieces, o.MaxPieces = solver.OracleOptions{Tables: tables, Workers: 1}, count, 4, 5
		s, err := Make(t.Context(), o)
		testkit.Check(t, err)
		for _, problem := range s.Problems {
			checkProblem(t, solver.NewProver(tables, 1), problem)
			if n := problem.Position.PieceCount(); n < 4 || n > 5 || !o.isSubtle(t.Context(), &problem) {
				t.Errorf("%v was not asked for", problem.Position)
			}
		}
		o.Oracle.Workers = 3
		again, err := Make(t.Context(), o)
		testkit.Check(t, err)
		path := filepath.Join(t.TempDir(), "suite.json")
		testkit.Check(t, again.Save(path))
		if again, err = Open(path); err != nil || len(s.Problems) != count || again.hash() != s.hash() {
			t.Errorf("got %d problems, and others from three workers and a file (%v)", len(s.Problems), err)
		}
	}
}

func sample(t *testing.T) *Suite {
	s, err := Open("testdata/v1-suite.json")
	testkit.Check(t, err)
	return s
}

func run(t *testing.T, s *Suite, text string) *Result {
	spec, err := bot.Parse(text)
	testkit.Check(t, err)
	result, err := s.Run(t.Context(), spec, RunOptions{Workers: 2})
	testkit.Check(t, err)
	return result
}

func TestRunAndCompareWithAVersionOneResult(t *testing.T) {
	s := sample(t)
	saved, err := s.LoadResult("testdata/v1-result.json")
	testkit.Check(t, err)
	perfect := run(t, s, `perfect:tables="`+testtables.Dir(t, 5, game.Rules{})+`"`)
	if all, groups := s.Score(perfect); all.Right != len(s.Problems) || groups[0].Right+groups[1].Right != all.Right {
		t.Errorf("perfect play scored %+v in %+v", all, groups)
	}
	if c := s.Compare(perfect, saved, 0.05); c.Verdict != stats.Pass || len(c.Lost) != 0 || len(c.Gained) != len(s.Problems)-c.Right {
		t.Errorf("an improvement: %+v", c)
	}
	if c := s.Compare(saved, perfect, 0.05); c.Verdict != stats.Fail || math.Abs(c.P*math.Exp2(float64(len(c.Lost)))-1) > 1e-9 {
		t.Errorf("a drop: %+v", c)
	}
	s.Problems = s.Problems[1:]
	if _, err := s.LoadResult("testdata/v1-result.json"); err == nil || !strings.Contains(err.Error(), "another suite") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestCompareIsTheSignTest(t *testing.T) {
	// 3 gains in 12 changes: (1 + 12 + 66 + 220) / 4096.
	s, now, before := &Suite{Problems: make([]Problem, 20)}, &Result{}, &Result{}
	for i := range s.Problems {
		now.Answers = append(now.Answers, Answer{Right: i < 3 || i >= 15})
		before.Answers = append(before.Answers, Answer{Right: i >= 3 && i < 12 || i >= 15})
	}
	if c := s.Compare(now, before, 0.05); math.Abs(c.P-299.0/4096) > 1e-12 || c.Verdict != stats.Pass {
		t.Errorf("got p = %v, %v", c.P, c.Verdict)
	}
	if c := s.Compare(now, before, 0.1); c.Verdict != stats.Fail {
		t.Errorf("at alpha 0.1: got %v", c.Verdict)
	}
}

func TestAFailingEngineGetsTheProblemWrong(t *testing.T) {
	s := sample(t)
	// The test engine fails only as Black.
	s.Problems = slices.DeleteFunc(s.Problems, func(p Problem) bool { return p.Position.Side() == game.White })[:3]
	for _, fault := range []string{"crash", "illegal"} {
		for _, answer := range run(t, s, testengine.Spec(fault)).Answers {
			if answer.Right || answer.Failure == "" {
				t.Errorf("%s: got %+v", fault, answer)
			}
		}
	}
}

func TestBadSuitesNameTheLine(t *testing.T) {
	const head, fen = `{"format":"alquerque-suite","version":1,"positions":[` + "\n", `{"fen":"b3w/5/w1b2/5/4b b 2",`
	for text, want := range map[string]string{
		head + "]}":              "0 positions",
		head + `{"fen":"w/b"}]}`: "s:2: position 1:",
		head + fen + `"value":"loss","right":["c3-c4"]}]}`: "accepted: win, draw",
		head + fen + `"value":"win"}]}`:                    "no right move",
		head + fen + `"value":"win","right":["c3-c2"]}]}`:  "s:2: position 1: c3-c2 is not legal",
		`{"format":"alquerque-suite","version":2}`:         "newer",
	} {
		if _, err := decode("s", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	text, err := os.ReadFile("testdata/v1-suite.json")
	testkit.Check(f, err)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		if s, err := decode("s", text); err == nil {
			if again, err := decode("s", s.encode()); err != nil || again.hash() != s.hash() {
				t.Errorf("the suite reads back as another: %v", err)
			}
		}
	})
}
