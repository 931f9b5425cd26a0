package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/format"
	"alquerque/selfplay/check"
)

// fault is the place where some answers show a habit.
type fault struct {
	// answers lead up to it, and end with the one that is wrong.
	answers       answers
	expected, got string
}

// habit is one way to go wrong. Each independent test counts once, so that counts can be compared.
type habit struct {
	// does completes "The new bot ...".
	does string
	// find returns the first fault in one test's answers, or nil.
	find func(*subject, answers) *fault
	// cause says what is likely to be behind the new bot's faults.
	cause func([]fault) string
	// excused is the least number of faults that the old bot is taken to have, and excuse says why.
	excused int
	excuse  string
}

func (h habit) faults(s *subject, tests []answers) (faults []fault) {
	for _, list := range tests {
		if f := h.find(s, list); f != nil {
			faults = append(faults, *f)
		}
	}
	return faults
}

const (
	// A habit is new if it has become so many times as common, and no more than chance explains that.
	// A harmless change to the search can well double an old habit.
	newHabitFactor = 5
	chance         = 0.002
)

// seemsNew reports whether a habit that two bots showed so often may be the new one's alone.
func seemsNew(newer, older int) bool { return newer > newHabitFactor*older }

// isNew is seemsNew beyond chance. It takes at least nine faults.
func isNew(newer, older int) bool { return seemsNew(newer, older) && outnumbers(newer, older) }

// outnumbers is the sign test.
func outnumbers(more, fewer int) bool {
	return more > fewer && distuv.Binomial{N: float64(more + fewer), P: 0.5}.CDF(float64(fewer)) <= chance
}

// judge fails a finding on the first of the habits that is new, and else gives it the summary of a pass.
func (c *comparison) judge(ctx context.Context, kind Kind, tests map[*subject][]answers, habits []habit, passed string) Finding {
	f := Finding{Kind: kind, Status: check.Pass, Summary: passed}
	for _, h := range habits {
		faults, older := h.faults(c.newer, tests[c.newer]), len(h.faults(c.older, tests[c.older]))
		sentence := fmt.Sprintf("The new bot %s in %s of %s, and the old one in %s.",
			h.does, format.Count(len(faults)), format.Plural(len(tests[c.newer]), "test"), countOrNone(older))
		switch allowed := max(older, h.excused); {
		case len(faults) == 0 || f.Status == check.Fail && seemsNew(len(faults), allowed):
		case isNew(len(faults), allowed):
			f.Status, f.Summary, f.Cause, f.Example = check.Fail, sentence, h.cause(faults), c.newer.example(ctx, h, faults)
		case seemsNew(len(faults), allowed):
			f.Status, f.Summary, f.Example = check.Inconclusive, sentence+" That may be chance.", c.newer.example(ctx, h, faults)
		default:
			if seemsNew(len(faults), older) {
				sentence += " " + h.excuse
			}
			if f.Remarks = append(f.Remarks, sentence); f.Status == check.Pass {
				f.Summary = "Nothing new, but see the remarks."
			}
		}
	}
	return f
}

func countOrNone(n int) string {
	if n == 0 {
		return "none"
	}
	return format.Count(n)
}

// example returns the smallest fault that a freshly started bot repeats, with as few questions as that takes.
func (s *subject) example(ctx context.Context, h habit, faults []fault) *check.Failure {
	slices.SortStableFunc(faults, func(a, b fault) int { return bySize(a.answers, b.answers) })
	const mostTried = 4
	shown := faults[0]
	for _, f := range faults[:min(mostTried, len(faults))] {
		if again := s.repeat(ctx, h, f.answers); again != nil {
			shown = *again
			break
		}
	}
	return s.failure(ctx, shown)
}

func (s *subject) failure(ctx context.Context, f fault) *check.Failure {
	return &check.Failure{Position: f.answers.last().Position, Expected: f.expected, Got: f.got, Commands: s.commands(ctx, f.answers)}
}

func bySize(a, b answers) int {
	p, q := a.last().Position, b.last().Position
	return cmp.Or(cmp.Compare(p.PieceCount(), q.PieceCount()), cmp.Compare(len(a), len(b)), cmp.Compare(len(a.last().Moves), len(b.last().Moves)))
}

// repeat asks ever more of the last questions, each time of a new copy of the bot, until the habit shows.
func (s *subject) repeat(ctx context.Context, h habit, list answers) *fault {
	for from := len(list) - 1; from >= 0; from-- {
		in := s.interview(ctx)
		for i, a := range list[from:] {
			a.newGame = a.newGame || i == 0
			in.ask(a.question)
		}
		if in.close(); in.err == nil && in.answers.last().forfeit == nil {
			if f := h.find(s, in.answers); f != nil {
				return f
			}
		}
	}
	return nil
}
