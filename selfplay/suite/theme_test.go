package suite

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
	"alquerque/stats"
)

func shipped(t *testing.T) *Suite {
	s, err := Shipped()
	testkit.Check(t, err)
	return s
}

func TestThemesOfProblems(t *testing.T) {
	for _, c := range []struct {
		fen, right string
		want       []Theme
	}{
		{"ww3/5/5/5/3bb b 29", "d1-d2", nil},
		{"ww3/5/5/5/3bb b 30", "d1-d2", []Theme{QuietLimit}},
		{"3ww/5/5/w4/b4 b 0", "a1xa3", []Theme{CaptureChoice}},
		{"3ww/w4/5/w4/b4 b 0", "a1xa3xa5", []Theme{CaptureChoice, Chains, Blocking, FarRank}},
		{"ww3/3b1/5/5/b4 b 0", "d4-d5", []Theme{FarRank}},
		{"5/5/5/w1b2/wb3 b 0", "b1-b2", []Theme{Blocking}},
		{"wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0", "c2-c3", []Theme{Opening}},
	} {
		p := testkit.FEN(t, c.fen)
		m, err := p.ParseMove(c.right)
		testkit.Check(t, err)
		problem := Problem{Position: p, Right: []game.Move{m}}
		if got := slices.DeleteFunc(themes(), func(theme Theme) bool { return !problem.has(theme) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.fen, got, c.want)
		}
	}
}

func TestShippedSuiteHasEnoughOfEachTheme(t *testing.T) {
	s, seen := shipped(t), map[game.Position]bool{}
	scores := s.scoreThemes(&Result{Answers: make([]Answer, len(s.Problems))})
	if len(scores) != len(themes()) || slices.ContainsFunc(scores, func(s Score) bool { return s.Positions < 100 }) {
		t.Errorf("got %+v", scores)
	}
	prover := solver.NewProver(testtables.Build(t, 6), 64<<20)
	for _, problem := range s.Problems[len(s.Problems)-s.themed:] {
		if pieces := problem.Position.PieceCount(); pieces <= 6 || pieces == 7 && !testing.Short() {
			checkProblem(t, prover, problem)
		}
	}
	for _, problem := range s.Problems {
		if seen[problem.Position.Canonical()] {
			t.Errorf("%v is there twice", problem.Position)
		}
		seen[problem.Position.Canonical()] = true
	}
}

func TestMakeCollectsByTheme(t *testing.T) {
	tables := testtables.Build(t, 5)
	for _, theme := range []Theme{QuietLimit, CaptureChoice, Chains, Blocking, FarRank} {
		t.Run(string(theme), func(t *testing.T) {
			if theme == Chains && testing.Short() {
				t.Skip("chains are rare among five pieces")
			}
			s, err := Make(t.Context(), MakeOptions{Oracle: solver.OracleOptions{Tables: tables, Workers: 1}, Count: 2, MinPieces: 4, MaxPieces: 5, Theme: theme})
			testkit.Check(t, err)
			for _, problem := range s.Problems {
				if checkProblem(t, solver.NewProver(tables, 1), problem); !problem.has(theme) {
					t.Errorf("%v is not of the theme %s", problem.Position, theme)
				}
			}
		})
	}
	for _, o := range []MakeOptions{{Theme: "chain"}, {Theme: Opening, MaxPieces: 12}} {
		if _, err := Make(t.Context(), o); err == nil {
			t.Errorf("%q with up to %d pieces was accepted", o.Theme, o.MaxPieces)
		}
	}
}

// The first release wrote this file, with "suite run alphabeta:nodes=200 --save".
func TestAnswersToTheStandardSuiteStillCompare(t *testing.T) {
	file, err := os.Open("testdata/v1-standard-result.json.gz")
	testkit.Check(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	testkit.Check(t, err)
	text, err := io.ReadAll(unpacked)
	testkit.Check(t, err)
	s := shipped(t)
	before, err := s.LoadResult(testkit.File(t, "before.json", string(text)))
	testkit.Check(t, err)
	same, worse := run(t, s, "alphabeta:nodes=200"), run(t, s, "random")
	score, _ := s.Score(same)
	if c := s.Compare(same, before, 0.05); c.Positions != 1000 || score.Positions != 1000 || c.Right != score.Right || len(c.Gained)+len(c.Lost) > 0 {
		t.Errorf("the same bot scored %+v, and compares as %+v", score, c)
	}
	if c := s.Compare(worse, before, 0.05); c.Verdict != stats.Fail {
		t.Errorf("random play: %v", c.Verdict)
	}
	path := filepath.Join(t.TempDir(), "new.json")
	testkit.Check(t, same.Save(path))
	saved, err := s.LoadResult(path)
	testkit.Check(t, err)
	c, was, is := s.Compare(worse, saved, 0.05), s.scoreThemes(same), s.scoreThemes(worse)
	if c.Positions != len(s.Problems) || len(c.Themes) != len(was) {
		t.Fatalf("compared %d positions, in the themes %+v", c.Positions, c.Themes)
	}
	for i, change := range c.Themes {
		if change.Lost-change.Gained != was[i].Right-is[i].Right {
			t.Errorf("%+v does not lead from %+v to %+v", change, was[i], is[i])
		}
	}
}
