package check

import (
	"context"
	"slices"
	"time"

	"alquerque/selfplay/bot"
)

// raisedTime bounds a batch of answers under a higher limit, since an engine need not know "go depth".
const raisedTime = 20 * time.Second

// higherLimits returns what to try, in turn, where a bot's own limits are too low to tell. The rules do not depend on them.
func higherLimits(own bot.Limits) (higher []bot.Limits) {
	const enoughNodes, enoughTime = 20_000, 100 * time.Millisecond
	if own.Nodes > 0 && own.Nodes < enoughNodes {
		higher = append(higher, bot.Limits{Nodes: enoughNodes})
	}
	for _, depth := range []int{4, 6} {
		if depth > own.Depth || own.Time > 0 {
			higher = append(higher, bot.Limits{Depth: depth})
		}
	}
	if own.Time > 0 && own.Time < enoughTime {
		higher = append(higher, bot.Limits{Time: enoughTime})
	}
	return higher
}

// withoutMistakes turns off the mistakes that a built-in search makes on purpose, which no higher limit would mend.
func withoutMistakes(spec bot.Spec) bot.Spec {
	spec = spec.Resolved()
	for _, key := range map[string][]string{"alphabeta": {"noise", "random"}, "mcts": {"dirichlet", "temperature"}}[spec.Kind()] {
		if exact, err := spec.With(key, "0"); err == nil {
			spec = exact
		}
	}
	return spec
}

// mayBeShallow reports whether a bot may not see the reply to its move.
func mayBeShallow(own bot.Limits) bool {
	return own == bot.Limits{} || own.Depth > 0 && own.Depth < 3 || own.Nodes > 0 && own.Nodes < 500
}

// giveUp drops a higher limit that the bot could not bear. It never promised to play under one.
func (s *subject) giveUp(limits bot.Limits) {
	s.higher = slices.DeleteFunc(slices.Clone(s.higher), func(l bot.Limits) bool { return l == limits || limits.Depth > 0 && l.Depth > limits.Depth })
}

// attempt runs a check under some limits. It returns the answer that ended it, if one was no legal move.
type attempt func(context.Context, bot.Limits) (Check, *answer, error)

// withEnoughSearch raises the bot's limit for as long as a check is inconclusive.
func (s *subject) withEnoughSearch(ctx context.Context, name string, try attempt) (Check, error) {
	c, broken, err := try(ctx, s.limits)
	if err != nil {
		return Check{}, err
	} else if broken != nil {
		return inconclusive(hidden), s.note(ctx, name, *broken)
	}
	for i := 0; c.Status == Inconclusive && i < len(s.higher); {
		if again, broken, err := try(ctx, s.higher[i]); err == nil && broken == nil {
			c, i = again, i+1
		} else {
			s.giveUp(s.higher[i])
		}
	}
	return c, nil
}
