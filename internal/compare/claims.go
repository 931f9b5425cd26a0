package compare

import (
	"context"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/rng"
	"alquerque/selfplay/check"
	"alquerque/solver"
)

// endgame is a test of claims: the bot plays on from start for as long as it announces a result.
type endgame struct {
	start game.Position
	// earlier, unless zero, is asked first in the same game. It is start before both sides stepped to and fro.
	earlier game.Position
	seed    uint64
}

// endgames returns short wins of all lengths. Half are a step or two too late for
// the quiet limit, and of those, half are first asked while there is still time.
func (c *comparison) endgames(t *truth, random *rng.Source) []endgame {
	const shuffle = 4
	tests, limit := make([]endgame, c.Positions/3), c.Rules.Limit()
	for i := range tests {
		plies, leastSteps := 1+i/4%longestAsked, 1
		if i%4 >= 2 {
			plies, leastSteps = max(plies, 3+i/4%4), 3
		}
		p, steps := t.shortWin(random, c.Rules, plies, leastSteps)
		quiet := [...]int{random.IntN(limit/2 + 1), limit - steps, limit - steps + 1, limit - steps + 1}[i%4]
		tests[i] = endgame{start: p.WithQuiet(min(quiet, limit-1)), seed: random.Uint64() >> 40}
		if quiet = tests[i].start.Quiet(); i%4 == 3 && quiet >= shuffle {
			tests[i].earlier = p.WithQuiet(quiet - shuffle)
		}
	}
	return tests
}

func (t *truth) playEndgame(in *interview, e endgame) {
	q := opening(e.start, e.seed)
	if e.earlier != (game.Position{}) {
		in.ask(opening(e.earlier, e.seed))
		q.newGame = false
	}
	const mostMoves = 6
	for range mostMoves {
		a := in.ask(q)
		if size(a.score) < leastTop/2 || over(q.Position.Play(a.move)) {
			return
		}
		if q = q.then(a.move, t.defence(q.Position.Play(a.move))); over(q.Position) {
			return
		}
	}
}

func over(p game.Position) bool {
	result, _ := p.Outcome()
	return result != game.Unfinished
}

// claims holds what the bots announce against the truth. While the new bot has a few
// faults and the old one none, it asks more.
func (c *comparison) claims(ctx context.Context) (Finding, error) {
	const mostRounds = 4
	t, random, games := &truth{tables: c.Tables}, rng.Source(rng.Derive(c.Seed, 1)), map[*subject][]answers{}
	habits := t.habits(c.newer)
	for round := 0; round == 0 || round < mostRounds && c.inDoubt(habits, games); round++ {
		if err := askEach(ctx, c, Claims, games, c.endgames(t, &random), t.playEndgame); err != nil {
			return Finding{}, err
		}
		c.older.scale = readScale(t, games[c.older], 0)
		c.newer.scale = readScale(t, games[c.newer], c.older.scale.top)
	}
	made := 0
	for _, list := range games[c.newer] {
		for _, a := range list {
			if c.newer.scale.claim(a.score) != solver.Unknown {
				made++
			}
		}
	}
	if made == 0 {
		return Finding{Kind: Claims, Status: check.Inconclusive, Summary: "The new bot announces no wins or losses."}, nil
	}
	return c.judge(ctx, Claims, games, habits, fmt.Sprintf("It announced a win or a loss %s, and was always right.", format.Plural(made, "time"))), nil
}

func (c *comparison) inDoubt(habits []habit, games map[*subject][]answers) (doubt bool) {
	for _, h := range habits {
		newer, older := len(h.faults(c.newer, games[c.newer])), len(h.faults(c.older, games[c.older]))
		if isNew(newer, older) {
			return false
		}
		doubt = doubt || seemsNew(newer, older)
	}
	return doubt
}

// habits lists the ways to claim wrongly. One that brings about others comes before them.
func (t *truth) habits(newer *subject) []habit {
	const withoutPly = "Win scores go into the hash table, or come out of it, without being adjusted by the ply."
	says := func(cause string) func([]fault) string { return func([]fault) string { return cause } }
	return []habit{
		{does: "announced a distance that is impossible", find: firstClaim(t.impossible),
			cause: says("The distance to a win is off by one: see where a finished game is scored, and where the score is printed.")},
		{does: "announced a result that is false", find: firstClaim(t.falseResult), cause: t.causeOfFalseResults},
		{does: "announced a distance shorter than the truth", find: firstClaim(t.tooShort),
			cause: says(withoutPly + " Or new pruning skips the longest defence.")},
		{does: "failed to approach a win that it announced", find: firstClaim(t.noProgress), cause: func([]fault) string {
			if newer.scale.reversed || !newer.scale.graded {
				return "It prefers slow wins, or cannot tell them from quick ones: a win must score less the further away it is."
			}
			return withoutPly + " Or it prefers slow wins to quick ones."
		}},
	}
}

// firstClaim makes a habit's find of a test of the last of some answers, which returns no text if that is right.
func firstClaim(test func(scale, answers) (expected string)) func(*subject, answers) *fault {
	return func(s *subject, list answers) *fault {
		for i, a := range list {
			if s.scale.claim(a.score) == solver.Unknown {
				continue
			}
			if expected := test(s.scale, list[:i+1]); expected != "" {
				return &fault{list[:i+1], expected, s.scale.describe(a)}
			}
		}
		return nil
	}
}

// impossible relies on the winner making the last move.
func (t *truth) impossible(s scale, list answers) string {
	a := list.last()
	n, ok := s.distance(a.score)
	switch {
	case !ok:
	case !a.Position.Play(a.move).CanMove() && (n != 1 || a.score < 0):
		return "a win in 1, because its move ends the game"
	case n < 1 || s.plies == 1 && (n%2 == 1) != (a.score > 0):
		return t.describe(a.Position) + "; a win takes an odd number of plies, and a loss an even one"
	}
	return ""
}

func (t *truth) falseResult(s scale, list answers) string {
	if a := list.last(); t.value(a.Position) != s.claim(a.score) {
		return t.describe(a.Position)
	}
	return ""
}

func (t *truth) causeOfFalseResults(faults []fault) string {
	lateOnly := 0
	for _, f := range faults {
		a := f.answers.last()
		if early := t.value(a.Position.WithQuiet(0)); t.value(a.Position) == solver.Draw && early != solver.Draw && (early == solver.Win) == (a.score > 0) {
			lateOnly++
		}
	}
	if lateOnly*10 >= len(faults)*9 {
		return "The hash key lacks the count of quiet steps, or new pruning overlooks the quiet limit: the false claims would be true with more steps left."
	}
	return "Unsound pruning that takes \"all the moves I tried lose\" for a loss, or hash entries that are used for the wrong position or as exact when they are bounds."
}

func (t *truth) tooShort(s scale, list answers) string {
	a := list.last()
	n, ok := s.distance(a.score)
	if plies := n * s.plies; ok && plies <= longestChecked && t.value(a.Position) == s.claim(a.score) && !t.endsWithin(a.Position, plies) {
		return t.describe(a.Position)
	}
	return ""
}

// noProgress allows one move that gets no nearer, because a search may lose sight of the shortest way.
func (t *truth) noProgress(s scale, list answers) string {
	a := list.last()
	if a.score < 0 || t.value(a.Position) != solver.Win {
		return ""
	}
	switch next := a.Position.Play(a.move); {
	case t.value(next) != solver.Loss:
		return "a move that keeps the win"
	case next.CanMove() && t.endsWithin(a.Position, 1):
		return "a move that wins at once"
	case len(list) < 3:
		return ""
	}
	before := list[len(list)-3]
	if len(before.Moves)+4 == len(a.Moves) && before.Start == a.Start && before.score > 0 && s.nearTop(before.score) && a.score <= before.score &&
		!slices.ContainsFunc(list[len(list)-3:], func(a answer) bool { return !s.nearTop(a.score) }) {
		return "a nearer win than two moves before, when it announced " + s.describe(before)
	}
	return ""
}

// describe puts the value of p in words.
func (t *truth) describe(p game.Position) string {
	value := t.value(p)
	switch plies := t.length(p, longestChecked); {
	case value == solver.Draw && t.value(p.WithQuiet(0)) != solver.Draw:
		return fmt.Sprintf("a draw, with only %s left", format.Plural(p.StepsLeft(), "quiet step"))
	case value == solver.Draw:
		return "a draw"
	case plies == 0:
		return fmt.Sprintf("a %v in more than %s", value, pliesText(longestChecked))
	default:
		return fmt.Sprintf("a %v in %s", value, pliesText(plies))
	}
}
