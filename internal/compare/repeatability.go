package compare

import (
	"context"
	"fmt"

	"alquerque/internal/format"
	"alquerque/selfplay/check"
)

// repeatability asks some of the survey's first questions twice more, each time in a new game with the same seed.
func (c *comparison) repeatability(ctx context.Context) (Finding, error) {
	if c.timed() {
		return Finding{Kind: Repeatability, Status: check.Inconclusive, Summary: "This needs a limit of nodes or depth for both bots."}, nil
	}
	surveyed := c.surveyGames()
	surveyed = surveyed[:(len(surveyed)+3)/4]
	tests := map[*subject][]answers{}
	err := askEach(ctx, c, Repeatability, tests, surveyed, func(in *interview, game []question) {
		in.ask(game[0])
		in.ask(game[0])
	})
	if err != nil {
		return Finding{}, err
	}
	// The survey's answer came from another process at another time, which finds a seed that is taken from the clock.
	for s, lists := range tests {
		for i, list := range lists {
			if earlier := c.surveyed[s][i]; len(earlier) > 0 && len(list) > 0 {
				lists[i] = append(answers{earlier[0]}, list...)
			}
		}
	}
	// Nodes count apart, because some engines never reset their counter.
	return c.judge(ctx, Repeatability, tests, []habit{
		{does: "answered one question in two ways", cause: causeOfVariety,
			find: twoReplies(func(a, b reply) bool { return a.move != b.move || a.score != b.score })},
		{does: "answered one question with two counts of nodes", cause: causeOfVariety,
			find: twoReplies(func(a, b reply) bool { return a.nodes != b.nodes })},
	}, fmt.Sprintf("It gave the same answer three times in each of %s.", format.Plural(len(surveyed), "position"))), nil
}

func twoReplies(differ func(a, b reply) bool) func(*subject, answers) *fault {
	return func(_ *subject, list answers) *fault {
		for i := len(list) - 1; i > 0; i-- {
			if differ(list[i-1].reply, list[i].reply) {
				return &fault{list[i-1 : i+1], list[i-1].String() + ", as the first time", list[i].String()}
			}
		}
		return nil
	}
}

// causeOfVariety goes by whether the second search was the easier, as it is for a bot that remembers the first.
func causeOfVariety(faults []fault) string {
	easier, harder := 0, 0
	for _, f := range faults {
		switch first, second := f.answers[0], f.answers[1]; {
		case second.depth > first.depth || second.depth == first.depth && second.nodes < first.nodes:
			easier++
		case second.depth < first.depth || second.nodes > first.nodes:
			harder++
		}
	}
	if outnumbers(easier, harder) && easier > 2*harder {
		return "The hash table survives uginewgame, because the second search is usually the easier. Clear all tables there."
	}
	return "Randomness that is not seeded from the option GameSeed. Or else a table, such as that of move history, survives uginewgame."
}
