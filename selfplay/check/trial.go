package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// A trial judges a rule that only the bot's choices can show. In its tests, a bot
// that looks three plies ahead finds a right move if it knows the rule, and often
// a wrong one if it does not. Its controls need as much search and not the rule.
//
// A good evaluation can solve those controls without looking ahead. So before a bot
// is failed, it must also solve depth controls, in which evaluations are misled.
const (
	// allowedMisses is the most controls that a bot may miss and still be judged,
	// and the most tests that it may miss and still pass.
	allowedMisses = 2
	// significance bounds the chance that a trial fails a bot which finds tests no harder than controls.
	significance = 1e-6
)

// tally holds the answers to one kind of question.
type tally struct {
	asked  int
	missed []answer
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.asked-len(t.missed), t.asked) }

func (t *tally) add(a answer, right bool) {
	if t.asked++; !right {
		t.missed = append(t.missed, a)
	}
}

func (t tally) plus(other tally) tally {
	return tally{t.asked + other.asked, slices.Concat(t.missed, other.missed)}
}

type trial struct {
	tests, controls, depthControls tally
	// broken is an answer that ended the trial, because it was no legal move.
	broken *answer
}

// trialQuestions are the positions of one trial.
type trialQuestions struct{ tests, controls, depthControls []questions.Question }

func (r rule) questionsOf(trial string) trialQuestions {
	sets := questions.Sets()
	return trialQuestions{sets[trial+"/test"], sets[trial+"/control"], sets[questions.DepthSet(questions.PliesOf(r.name))]}
}

func (s *subject) runTrials(ctx context.Context, r rule) (Check, error) {
	verdicts := map[Status][]Check{}
	for _, name := range r.trials {
		c, err := s.runTrial(ctx, r.name, r.questionsOf(name))
		c.causes = slices.Concat(basicRules, r.after)
		if err != nil || s.stopped != "" || c.Reason == hidden || c.Status == Fail && !r.jointly {
			return c, err
		}
		verdicts[c.Status] = append(verdicts[c.Status], c)
	}
	switch failed := verdicts[Fail]; {
	case len(failed) == len(r.trials):
		failed[0].Reason += "; it takes the draw when ahead, and avoids it when behind"
		return failed[0], nil
	case len(failed) > 0:
		return inconclusive("its mistakes would also follow from a like or dislike of draws, which breaks no rule"), nil
	case len(verdicts[Inconclusive]) > 0:
		return verdicts[Inconclusive][0], nil
	}
	return Check{Status: Pass}, nil
}

func (s *subject) runTrial(ctx context.Context, name string, set trialQuestions) (Check, error) {
	return s.withEnoughSearch(ctx, name, func(ctx context.Context, limits bot.Limits) (Check, *answer, error) {
		t, err := s.gather(ctx, set, limits)
		return s.judgeTrial(t), t.broken, err
	})
}

func (s *subject) judgeTrial(t trial) Check {
	c := Check{Status: t.status()}
	switch {
	case c.Status == Fail:
		c.Reason = fmt.Sprintf("right in %v positions that need the rule, and in %v controls that do not", t.tests, t.controls.plus(t.depthControls))
		smallest := t.tests.missed[0]
		c.Failure = s.failure(smallest, smallest.expected(), smallest.got())
	case len(t.controls.missed) > allowedMisses:
		c.Reason = "too weak to tell, even under a higher limit; it must look four plies ahead"
	case len(t.depthControls.missed) > allowedMisses:
		c.Reason = fmt.Sprintf("right in only %v positions that need the rule, but its search is too shallow to tell why", t.tests)
	case c.Status == Inconclusive:
		c.Reason = fmt.Sprintf("right in %v positions that need the rule and in %v controls, which may be chance", t.tests, t.controls)
	}
	return c
}

// gather asks until the trial's status is settled.
func (s *subject) gather(ctx context.Context, set trialQuestions, limits bot.Limits) (t trial, err error) {
	count := func(into *tally, part []questions.Question) {
		for batch := range slices.Chunk(part, batchSize) {
			if err != nil || t.broken != nil || t.tooWeak() {
				return
			}
			var answers []answer
			answers, err = s.askAll(ctx, batch, limits)
			for _, a := range answers {
				if a.broke() && t.broken == nil {
					t.broken = &a
				}
				into.add(a, slices.Contains(a.Right, a.move))
			}
		}
	}
	count(&t.controls, set.controls[:questions.FirstLook])
	count(&t.tests, set.tests[:questions.FirstLook])
	if len(t.controls.missed)+len(t.tests.missed) > 0 {
		count(&t.controls, set.controls[questions.FirstLook:])
		count(&t.tests, set.tests[questions.FirstLook:])
	}
	if t.status() == Fail {
		count(&t.depthControls, set.depthControls)
	}
	return t, err
}

func (t trial) tooWeak() bool {
	return max(len(t.controls.missed), len(t.depthControls.missed)) > allowedMisses
}

func (t trial) status() Status {
	switch {
	case t.tooWeak():
		return Inconclusive
	case len(t.tests.missed) <= allowedMisses:
		return Pass
	case t.chance() <= significance:
		return Fail
	}
	return Inconclusive
}

// chance is Fisher's exact test, one-sided: how likely it is that so many of the
// misses fall on tests, if any question is as likely to be missed as another.
func (t trial) chance() (p float64) {
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	tests, controls, misses := t.tests.asked, t.controls.asked, len(t.tests.missed)+len(t.controls.missed)
	for k := len(t.tests.missed); k <= min(misses, tests); k++ {
		p += math.Exp(ways(tests, k) + ways(controls, misses-k) - ways(tests+controls, misses))
	}
	return p
}

func (a answer) expected() string {
	if a.Wins {
		return anyOf(questions.Spell(a.Right)) + ", to win"
	}
	return anyOf(questions.Spell(a.Right)) + ", to avoid a loss"
}

func (a answer) got() string {
	switch {
	case a.forfeit != nil:
		return "a resignation"
	case a.Wins:
		return fmt.Sprintf("%v, which does not win", a.move)
	}
	return fmt.Sprintf("%v, which loses", a.move)
}

// testLimitOption repeats a trial under a lower limit, with as many steps left.
// A win in three plies is still there, and a move that did not win cannot win now.
func testLimitOption(ctx context.Context, s *subject, r rule) (Check, error) {
	if !s.hasQuietLimit {
		return Check{Status: unsupported}, nil
	}
	if s.movesInDoubt {
		return inconclusive("not tried: " + mendFirst), nil
	}
	other := newSubject(s.spec, game.Rules{QuietLimit: questions.OtherLimit}, s.options)
	defer other.close()
	other.hasSeed, other.higher = s.hasSeed, s.higher
	session, err := s.spec.OpenSession(ctx, other.rules)
	if err != nil {
		return inconclusive(fmt.Sprintf("it does not start with a limit of %d: %s", questions.OtherLimit, withoutLegalMoves(err.Error()))), nil
	}
	session.Close()
	c, err := other.runTrial(ctx, r.name, r.questionsOf("limit-late").underOtherLimit())
	if len(other.faults) > 0 {
		c = other.failed(other.faults[0].answer)
	}
	c.causes = slices.Concat(basicRules, r.after)
	return c, err
}

func (q trialQuestions) underOtherLimit() trialQuestions {
	return trialQuestions{questions.UnderOtherLimit(q.tests), questions.UnderOtherLimit(q.controls), questions.UnderOtherLimit(q.depthControls)}
}
