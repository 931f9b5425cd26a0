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

// claims holds what the bots announce against the truth. While the new bot has a few
// faults and the old one none, it asks more.
func (c *comparison) claims(ctx context.Context) (Finding, error) {
	t, random, games := &truth{tables: c.Tables}, rng.Source(rng.Derive(c.Seed, 1)), map[*subject][]answers{}
	var habits []habit
	for round := 0; round == 0 || round < mostRounds && c.inDoubt(habits, games); round++ {
		if err := askEach(ctx, c, Claims, games, c.endgames(t, &random, round), t.playEndgame); err != nil {
			return Finding{}, err
		}
		c.older.scale = readScale(t, games[c.older], 0)
		c.newer.scale = readScale(t, games[c.newer], c.older.scale.top)
		habits = c.habits(t, games)
		// Pruning goes wrong in long wins, so a bot that seldom sees one hides the habit.
		_, oldLong := t.countClaims(c.older, games[c.older])
		if _, long := t.countClaims(c.newer, games[c.newer]); 2*long > 3*oldLong {
			for i := range habits {
				habits[i].excused, habits[i].excuse = len(games[c.newer])/250, "The old one may only see too few long wins to show it."
			}
		}
	}
	made, _ := t.countClaims(c.newer, games[c.newer])
	if made == 0 {
		return Finding{Kind: Claims, Status: check.Inconclusive, Summary: "The new bot announces no wins or losses."}, nil
	}
	return c.judge(ctx, Claims, games, habits, fmt.Sprintf("It announced a win or a loss %s, and was always right.", format.Plural(made, "time"))), nil
}

// countClaims returns the number of a bot's claims, and of those in wins of more than seven plies.
func (t *truth) countClaims(s *subject, games []answers) (all, long int) {
	for _, a := range slices.Concat(games...) {
		if s.scale.claim(a.score) == solver.Unknown {
			continue
		}
		if all++; t.value(a.Position) != solver.Draw && !t.endsWithin(a.Position, 7) {
			long++
		}
	}
	return all, long
}

func (c *comparison) inDoubt(habits []habit, games map[*subject][]answers) (doubt bool) {
	for _, h := range habits {
		newer, allowed := len(h.faults(c.newer, games[c.newer])), max(h.excused, len(h.faults(c.older, games[c.older])))
		if isNew(newer, allowed) {
			return false
		}
		doubt = doubt || seemsNew(newer, allowed)
	}
	return doubt
}

// The likely causes of wrong claims.
const (
	offByOne     = "The distance to a win is off by one: see where a finished game is scored, and where the score is printed."
	withoutQuiet = "The hash key lacks the count of quiet steps, so a win is remembered when too few steps are left for it."
	withoutPly   = "Win scores go into the hash table, or come out of it, without being adjusted by the ply."
	unsound      = "Unsound pruning, which takes a position for lost when only some moves were tried. Or hash entries are used for the wrong position, or as exact when they are bounds."
	slowWins     = "It prefers slow wins, or cannot tell them from quick ones: a win must score less the further away it is."
)

// habits lists the ways to claim wrongly, with causes that fit the new bot's games. One that brings about others comes before them.
func (c *comparison) habits(t *truth, all map[*subject][]answers) []habit {
	newer, games := c.newer, all[c.newer]
	added := func(test func(scale, answers) string) int {
		h := habit{find: firstClaim(test)}
		return len(h.faults(newer, games)) - len(h.faults(c.older, all[c.older]))
	}
	ofLengths := func([]fault) string {
		if newer.scale.reversed || !newer.scale.graded || added(t.passesUpWin) > len(games)/100 {
			return slowWins
		}
		if added(t.falseResult) > 2 { // a wrong ply changes no result
			return unsound
		}
		return withoutPly + " Or new pruning skips the longest defence."
	}
	ofImpossible := func(faults []fault) string {
		if len(faults) < len(games)/20 { // too seldom for a wrong formula
			return withoutPly
		}
		return offByOne
	}
	ofFalse := func(faults []fault) string {
		// Pruning that skips a defence also makes wins look shorter. A key without the count does not.
		if t.trueButForTheLimit(faults) && 2*added(t.tooShort) < len(faults) {
			return withoutQuiet
		}
		return unsound
	}
	return []habit{
		{does: "announced a distance that is impossible", find: firstClaim(t.impossible), cause: ofImpossible},
		{does: "announced a result that is false", find: firstClaim(t.falseResult), cause: ofFalse},
		{does: "announced a result that only held some quiet steps earlier", find: firstClaim(t.staleResult), cause: ofFalse},
		{does: "announced a distance shorter than the truth", find: firstClaim(t.tooShort), cause: ofLengths,
			excused: len(games) / 500, excuse: "Pruning can explain so few."},
		{does: "failed to approach a win that it announced", find: firstClaim(t.noProgress), cause: ofLengths},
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
	if a := list.last(); t.value(a.Position) != s.claim(a.score) && !followsAnother(list) {
		return t.describe(a.Position)
	}
	return ""
}

// staleResult counts apart from falseResult, so that two bots that share this habit can still differ in that.
func (t *truth) staleResult(s scale, list answers) string {
	if a := list.last(); followsAnother(list) && t.value(a.Position) != s.claim(a.score) {
		return t.describe(a.Position)
	}
	return ""
}

// followsAnother reports whether the last answer came right after that to an endgame's other position.
func followsAnother(list answers) bool { return len(list) == 2 && list[0].Start != list[1].Start }

// trueButForTheLimit reports whether nearly all the false claims would hold with more quiet steps left.
func (t *truth) trueButForTheLimit(faults []fault) bool {
	late := 0
	for _, f := range faults {
		if p := f.answers.last().Position; t.value(p) == solver.Draw && t.value(p.WithQuiet(0)) != solver.Draw {
			late++
		}
	}
	return 10*late >= 9*len(faults)
}

func (t *truth) tooShort(s scale, list answers) string {
	a := list.last()
	n, ok := s.distance(a.score)
	if plies := n * s.plies; ok && plies <= longestChecked && t.value(a.Position) == s.claim(a.score) && !t.endsWithin(a.Position, plies) {
		return t.describe(a.Position)
	}
	return ""
}

func (t *truth) passesUpWin(_ scale, list answers) string {
	if a := list.last(); a.score > 0 && t.endsWithin(a.Position, 1) && a.Position.Play(a.move).CanMove() {
		return "a move that wins at once"
	}
	return ""
}

// noProgress allows one move that gets no nearer, because a search may lose sight of the shortest way.
func (t *truth) noProgress(s scale, list answers) string {
	a := list.last()
	if a.score < 0 || t.value(a.Position) != solver.Win {
		return ""
	}
	if t.value(a.Position.Play(a.move)) != solver.Loss {
		return "a move that keeps the win"
	}
	if expected := t.passesUpWin(s, list); expected != "" || len(list) < 3 {
		return expected
	}
	before := list[len(list)-3]
	if s.nearTop(before.score) && s.nearTop(a.score) && a.score <= before.score {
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
