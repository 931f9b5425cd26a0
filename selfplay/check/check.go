// Package check tests whether a bot knows the rules, and names the rule that it
// breaks. [Run] takes any bot; an external engine's protocol is tested too.
//
// A check fails only on an answer that no correct bot gives, such as an illegal
// move, or on mistakes that control positions show to be neither weakness nor
// chance. docs/reference/check.md gives the method.
package check

import (
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay/bot"
)

// Status is the verdict of one check.
type Status string

// A check is Inconclusive if the bot resigns, if it is too weak to tell even with
// a deeper search, or if another failure may explain its answers.
const (
	Pass         Status = "pass"
	Fail         Status = "fail"
	Inconclusive Status = "inconclusive"
)

// Options says how to check a bot. The zero value works.
type Options struct {
	// Seed varies the answers of a bot that plays at random.
	Seed uint64
	// Workers is the number of copies of the bot; zero means one for each core.
	Workers int
	// Progress, if set, is told the checks done and their total.
	Progress progress.Func
}

// Result holds the checks of one bot, the most basic first.
type Result struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Bot     datasets.Bot `json:"bot"`
	Checks  []Check      `json:"checks"`
	// Unsupported names the checks left out because the engine lacks an optional command, or gives no scores.
	Unsupported []string `json:"unsupported,omitempty"`
}

// Check is the verdict on one rule.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Rule states the rule in a sentence.
	Rule string `json:"rule"`
	// Reason says why the check is inconclusive, or gives the counts or the last move behind a failure.
	Reason string `json:"reason,omitempty"`
	// Failure is set if the status is Fail.
	Failure *Failure `json:"failure,omitempty"`

	// causes names the checks whose failure could bring about this one's.
	causes []string
	// resigned says that the bot gave up in some of the positions of this check, and spoilt that faults cut it short.
	resigned, spoilt bool
}

// Failure is the smallest case in which a bot went wrong.
type Failure struct {
	// Position is zero if the engine failed before it was given one.
	Position game.Position `json:"fen,omitzero"`
	Expected string        `json:"expected"`
	// Got may go on, after its first line, with the engine's last output.
	Got string `json:"got"`
	// Commands are the UGI lines that ask the question again.
	Commands []string `json:"commands"`
}

// Count returns the number of checks with a status.
func (r *Result) Count(status Status) (n int) {
	for _, c := range r.Checks {
		if c.Status == status {
			n++
		}
	}
	return n
}

// Status is Fail if any check fails, else Inconclusive if any is, else Pass.
func (r *Result) Status() Status {
	for _, status := range []Status{Fail, Inconclusive} {
		if r.Count(status) > 0 {
			return status
		}
	}
	return Pass
}

// Run checks a bot under the standard rules. What the bot does wrong is in the
// result; an error means that it could not be started, or that ctx has ended.
func Run(ctx context.Context, spec bot.Spec, options Options) (*Result, error) {
	s := newSubject(spec, game.Rules{}, options)
	defer s.close()
	result := &Result{Format: "alquerque-check", Version: 1, Bot: spec.Describe()}
	for i, r := range rules {
		if r.enginesOnly && !s.spec.External() {
			continue
		}
		c, err := s.check(ctx, r)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, err
		case c.Status == unsupported:
			result.Unsupported = append(result.Unsupported, r.name)
		default:
			result.Checks = append(result.Checks, c)
		}
		options.Progress.Report("checks", int64(i+1), int64(len(rules)))
	}
	s.judge(result.Checks)
	return result, nil
}

// unsupported marks a check that is left out of the result.
const unsupported Status = "unsupported"

// mendFirst is why a check is not tried whose answers would mean nothing.
const mendFirst = "a more basic check must pass first"

func (s *subject) check(ctx context.Context, r rule) (c Check, err error) {
	switch {
	case s.stopped != "" && r.optional:
		c.Status = unsupported
	case s.stopped != "":
		c = inconclusive("not tried: " + s.stopped)
	default:
		c, err = r.test(ctx, s, r)
	}
	c.Name, c.Rule = r.name, r.sentence
	if c.Status == Fail && r.essential {
		s.stopped = r.name + " failed"
	}
	s.movesInDoubt = s.movesInDoubt || c.Reason == hidden && slices.Contains(basicRules, r.name)
	return c, err
}

func inconclusive(reason string) Check { return Check{Status: Inconclusive, Reason: reason} }
