package suite

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/textfile"
	"alquerque/selfplay/grade"
	"alquerque/solver"
	"alquerque/stats"
)

const resultFormat = "alquerque-suite-result"

// Result holds a bot's answers, in the order of a suite's problems.
type Result struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Suite   string       `json:"suite_sha256"`
	Bot     datasets.Bot `json:"bot"`
	Answers []Answer     `json:"answers"`
}

// Answer is the move that a bot played, or why it played none.
type Answer struct {
	FEN     string    `json:"fen"`
	Move    game.Move `json:"move,omitzero"`
	Right   bool      `json:"right"`
	Failure string    `json:"failure,omitempty"`
}

// Save writes the result as JSON.
func (r *Result) Save(path string) error { return atomicfile.WriteJSON(path, r) }

// LoadResult reads a result, and refuses one from another suite than s.
func (s *Suite) LoadResult(path string) (*Result, error) {
	text, err := textfile.Read(path, largestFile)
	if err != nil {
		return nil, err
	}
	var r Result
	if err := textfile.DecodeJSON(path, text, resultFormat, version, &r); err != nil {
		return nil, err
	}
	if general := s.general(); len(r.Answers) == len(general.Problems) {
		s = general
	}
	if r.Suite != s.hash() || len(r.Answers) != len(s.Problems) {
		return nil, fmt.Errorf("%s holds the answers to another suite: name that one with --suite, or save a new result", path)
	}
	for i, answer := range r.Answers {
		problem := s.Problems[i]
		if p, _ := s.Rules.ParseFEN(answer.FEN); p != problem.Position || answer.Right != problem.isRight(answer.Move) {
			return nil, fmt.Errorf("%s: answer %d does not fit the suite's position %v", path, i+1, problem.Position)
		}
	}
	return &r, nil
}

// Score counts the right answers to some of a suite's problems.
type Score struct {
	Group     string      `json:"group,omitempty"`
	Positions int         `json:"positions"`
	Right     int         `json:"right"`
	Share     stats.Share `json:"score"`
}

// Score returns the score on all problems, and on each group by value and by
// phase. The result must hold answers to s.
func (s *Suite) Score(r *Result) (all Score, groups []Score) {
	s = s.general()
	groups = []Score{
		s.score(r, "find the win", func(p Problem) bool { return p.Value == solver.Win }),
		s.score(r, "hold the draw", func(p Problem) bool { return p.Value == solver.Draw }),
	}
	for _, phase := range grade.Phases() {
		groups = append(groups, s.score(r, phase.String(), func(p Problem) bool { return phase.Has(p.Position.PieceCount()) }))
	}
	return s.score(r, "", func(Problem) bool { return true }), slices.DeleteFunc(groups, func(g Score) bool { return g.Positions == 0 })
}

// scoreThemes returns the score on each theme that the answered problems have.
func (s *Suite) scoreThemes(r *Result) []Score {
	scores := []Score{}
	for _, theme := range themes() {
		if score := s.score(r, string(theme), func(p Problem) bool { return p.has(theme) }); score.Positions > 0 {
			scores = append(scores, score)
		}
	}
	return scores
}

func (s *Suite) score(r *Result, group string, holds func(Problem) bool) Score {
	score := Score{Group: group}
	for i, problem := range s.Problems[:min(len(s.Problems), len(r.Answers))] {
		if holds(problem) {
			score.Positions++
			if r.Answers[i].Right {
				score.Right++
			}
		}
	}
	score.Share = stats.Wilson(score.Right, score.Positions)
	return score
}

// Comparison sets a result against an earlier one, position by position.
type Comparison struct {
	Bot datasets.Bot `json:"bot"`
	// Positions counts the problems that both results answered.
	Positions int `json:"positions"`
	// Right counts the earlier result's right answers, as [Suite.Score] does.
	Right int `json:"right"`
	// Gained and Lost list the problems that only the new, or only the earlier, result got right.
	Gained []Change `json:"gained"`
	Lost   []Change `json:"lost"`
	// P is the chance of so many of the changes being losses, if the bots were equally good.
	P       float64       `json:"p"`
	Verdict stats.Verdict `json:"verdict"`
	// Themes counts the changes in each theme that has any. They have no verdict of their own.
	Themes []ThemeChange `json:"themes"`
}

// ThemeChange counts the problems of a theme that were gained and lost.
type ThemeChange struct {
	Theme  Theme `json:"theme"`
	Gained int   `json:"gained"`
	Lost   int   `json:"lost"`
}

// Change is a problem on which two results differ.
type Change struct {
	Problem
	Before game.Move `json:"before,omitzero"`
	Now    game.Move `json:"now,omitzero"`
}

// Compare applies McNemar's exact test, one-sided, to two results of s. The verdict
// is Fail if P is at most alpha.
func (s *Suite) Compare(now, before *Result, alpha float64) Comparison {
	c := Comparison{Bot: before.Bot, Gained: []Change{}, Lost: []Change{}, P: 1, Verdict: stats.Pass}
	c.Positions = min(len(s.Problems), len(now.Answers), len(before.Answers))
	for i, problem := range s.Problems[:c.Positions] {
		was, is := before.Answers[i], now.Answers[i]
		if was.Right && i < len(s.Problems)-s.themed {
			c.Right++
		}
		if change := (Change{problem, was.Move, is.Move}); was.Right && !is.Right {
			c.Lost = append(c.Lost, change)
		} else if is.Right && !was.Right {
			c.Gained = append(c.Gained, change)
		}
	}
	if len(c.Lost) > 0 {
		c.P = distuv.Binomial{N: float64(len(c.Gained) + len(c.Lost)), P: 0.5}.CDF(float64(len(c.Gained)))
	}
	if c.P <= alpha {
		c.Verdict = stats.Fail
	}
	c.Themes = []ThemeChange{}
	for _, theme := range themes() {
		if change := (ThemeChange{theme, countTheme(c.Gained, theme), countTheme(c.Lost, theme)}); change.Gained+change.Lost > 0 {
			c.Themes = append(c.Themes, change)
		}
	}
	return c
}

func countTheme(changes []Change, theme Theme) (n int) {
	for _, change := range changes {
		if change.has(theme) {
			n++
		}
	}
	return n
}
