package check

import (
	"cmp"
	"slices"

	"alquerque/selfplay/check/internal/blame"
	"alquerque/selfplay/check/internal/questions"
)

// charge is a fault with the rules that could explain it. Of those it accuses the
// last in the order of the checks, since the earlier have simpler positions of their own.
type charge struct {
	fault
	suspects blame.Suspects
	accused  string
}

func (s *subject) charge(f fault) charge {
	c := charge{fault: f, suspects: s.habits.Suspects(f.Fault)}
	if f.asker == "position-fen" && !f.HasMove() {
		// These positions leave a move to any bot that has read them, unless its search cannot bear the end of a game.
		c.suspects = blame.Suspects{Likely: []string{"position-fen"}}
		if f.Crashed && s.readsFullBoards {
			c.suspects.Possible = questions.Endings
			if near := blame.NearEndings(f.answer.Position); near != nil {
				c.suspects = blame.Suspects{Likely: near}
			}
		}
	} else if c.suspects.Possible = append(c.suspects.Possible, "position-fen"); f.asker == "whole-games" && len(f.answer.Moves) > 1 {
		c.suspects.Likely = append(c.suspects.Likely, "whole-games")
	}
	for _, name := range ruleNames {
		if slices.Contains(c.suspects.Likely, name) {
			c.accused = name
		}
	}
	return c
}

// convicts reports whether a fault leaves no doubt that the bot breaks a rule.
func (c charge) convicts(rule string) bool { return c.accused == rule && len(c.suspects.Likely) == 1 }

// verdicts holds all that speaks against the rules, once every check has run.
type verdicts struct {
	charges []charge
	// asked holds each check's own result.
	asked map[string]Check
}

// judge names the rules that are broken. A rule is named only if no other that
// could explain the same answer is in doubt, so one bug can hide another, but not accuse it.
func (s *subject) judge(checks []Check) {
	v := verdicts{asked: map[string]Check{}}
	for _, c := range checks {
		v.asked[c.Name] = c
	}
	for _, f := range s.faults {
		v.charges = append(v.charges, s.charge(f))
	}
	slices.SortStableFunc(v.charges, func(a, b charge) int {
		return cmp.Or(cmp.Compare(a.answer.Start.PieceCount(), b.answer.Start.PieceCount()), cmp.Compare(len(a.answer.Moves), len(b.answer.Moves)))
	})
	set := func(i int, c Check) {
		c.Name, c.Rule = checks[i].Name, checks[i].Rule
		checks[i] = c
	}
	for i, c := range checks {
		if c.Status == Pass && v.isAccused(c.Name) || c.Status == Fail && slices.ContainsFunc(c.causes, v.isAccused) {
			set(i, inconclusive(hidden))
		}
	}
	for _, c := range checks {
		v.asked[c.Name] = c
	}
	for i, c := range checks {
		if at := slices.IndexFunc(v.charges, func(f charge) bool { return f.accused == c.Name && v.stands(f) }); at >= 0 {
			set(i, s.failed(v.charges[at].answer))
		}
	}
	// An illegal answer is a failure even if no one rule can be named for it.
	first := slices.IndexFunc(v.charges, charge.broke)
	if first >= 0 && !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail }) {
		set(slices.IndexFunc(checks, func(c Check) bool { return c.Name == "whole-games" }), s.failed(v.charges[first].answer))
	}
}

// hidden is the reason of a check whose answers say nothing until another rule is mended.
const hidden = "another failure may explain its answers"

func (v verdicts) isAccused(rule string) bool {
	return v.asked[rule].Status == Fail || slices.ContainsFunc(v.charges, func(c charge) bool { return c.accused == rule })
}

// stands reports whether every other suspect of a charge is cleared.
func (v verdicts) stands(c charge) bool {
	return !slices.ContainsFunc(slices.Concat(c.suspects.Likely, c.suspects.Possible), func(other string) bool {
		return other != c.accused && v.inDoubt(other, c)
	})
}

// inDoubt reports whether a rule may be the true cause of a charge against another.
func (v verdicts) inDoubt(rule string, c charge) bool {
	own, unrelated := v.asked[rule], 0
	for _, o := range v.charges {
		// A far-fetched cause needs evidence that the accused rule does not explain as well.
		if o.accused == rule && (slices.Contains(c.suspects.Likely, rule) || !slices.Contains(o.suspects.Likely, c.accused)) {
			return true
		} else if o.asker == rule && rule != "position-fen" && !o.suspects.Has(c.accused) {
			unrelated++ // a third bug, in the questions that would have shown this one
		}
	}
	return own.spoilt && unrelated >= fewFaults-1 || own.Status == Fail || own.resigned
}
