package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// testRule looks for an illegal move in the rule's own positions, and then runs its trials.
func testRule(ctx context.Context, s *subject, r rule) (Check, error) {
	// A bare position comes first, since fewer other bugs can show in it.
	set := slices.Clone(questions.Sets()[r.name])
	slices.SortStableFunc(set, func(a, b questions.Question) int { return min(len(a.Moves), 1) - min(len(b.Moves), 1) })
	c, err := s.testLegal(ctx, set)
	if err != nil || c.Status == Fail || s.stopped != "" || len(r.trials) == 0 {
		return c, err
	}
	return s.runTrials(ctx, r)
}

// testCompulsory adds captures that lose, which a search would rather decline.
// They follow the sacrifices among a trial's controls.
func testCompulsory(ctx context.Context, s *subject, r rule) (Check, error) {
	set := slices.Clone(questions.Sets()[r.name])
	for _, q := range questions.Sets()["limit-lure/control"] {
		if p := q.Position.Play(q.Right[0]); p.Jumpers() != 0 && !hasChain(p) {
			set = append(set, questions.Question{Turn: bot.At(p.WithQuiet(0)), Causes: basicRules})
		}
	}
	return s.testLegal(ctx, set)
}

func hasChain(p game.Position) bool {
	return slices.ContainsFunc(p.Moves(), func(m game.Move) bool { return m.Taken().Count() > 1 })
}

// hasPlainPaths reports whether no capture can return to its origin or share both ends
// with another, which are the subjects of other checks.
func hasPlainPaths(p game.Position) bool {
	moves := p.Moves()
	return !slices.ContainsFunc(moves, func(m game.Move) bool {
		return m.Taken().Count() > 2 || slices.ContainsFunc(moves, func(o game.Move) bool { return o != m && o.From() == m.From() && o.To() == m.To() })
	})
}

// testChains adds the chains of the trials, many of which a search would rather cut short.
func testChains(ctx context.Context, s *subject, r rule) (Check, error) {
	set := slices.Clone(questions.Sets()[r.name])
	for _, q := range slices.Concat(questions.Sets()["shorter/test"], questions.Sets()["last-piece/control"]) {
		if hasChain(q.Position) && hasPlainPaths(q.Position) {
			set = append(set, questions.Question{Turn: q.Turn, Causes: basicRules})
		}
	}
	return s.testLegal(ctx, set)
}

// testLegal fails at the first question that gets no legal move.
func (s *subject) testLegal(ctx context.Context, set []questions.Question) (Check, error) {
	resigned := 0
	for batch := range slices.Chunk(set, cap(s.idle)) {
		answers, err := s.askAll(ctx, batch, s.limits)
		if err != nil {
			return Check{}, err
		}
		for _, a := range answers {
			if a.broke() {
				return s.judgeForfeit(ctx, a)
			} else if a.forfeit != nil {
				resigned++
			}
		}
	}
	if resigned > 0 {
		return inconclusive(fmt.Sprintf("it resigned in %d of %s", resigned, format.Plural(len(set), "position"))), nil
	}
	return Check{Status: Pass}, nil
}

// judgeForfeit returns the verdict on an answer that broke the rules or the protocol.
func (s *subject) judgeForfeit(ctx context.Context, a answer) (Check, error) {
	if a.forfeit.Ending == record.Hang {
		// Each further hang would cost as long again.
		s.stopped = "the engine hung in an earlier check"
		if slow, err := s.isOnlySlow(ctx, a); slow || err != nil {
			s.stopped = fmt.Sprintf("%q takes the engine too long; give it a lower limit or a longer timeout", goCommand(a.Limits))
			return inconclusive(s.stopped), err
		}
	}
	got := strings.TrimPrefix(a.forfeit.Note, fmt.Sprintf("illegal move in %v: ", a.Position))
	if a.forfeit.Ending != record.IllegalMove {
		got = earlierAnswers.ReplaceAllString(a.forfeit.Error(), "$2")
	} else if s.isEngine() {
		got = withoutLegalMoves(got)
	}
	c := Check{Status: Fail, Failure: s.failure(a, anyOf(questions.Spell(a.Position.Moves())), got), causes: slices.Concat(a.Causes, []string{"position-fen"})}
	if len(a.Moves) > 0 {
		c.causes, c.Reason = append(c.causes, "position-moves"), describeLastMove(a.Turn)
	}
	// A backward step shows in the positions of step-lines too, but says nothing about the lines.
	if a.forfeit.Ending == record.IllegalMove && strings.Contains(got, "may not go backward") {
		c.causes = append(slices.DeleteFunc(c.causes, func(name string) bool { return name == "step-lines" }), "step-backward")
	}
	return c, nil
}

// describeLastMove names the move that led to a position. A bot that does not know that move goes wrong only after it.
func describeLastMove(turn bot.Turn) string {
	before, last := turn.Start, turn.Moves[len(turn.Moves)-1]
	for _, m := range turn.Moves[:len(turn.Moves)-1] {
		before = before.Play(m)
	}
	return fmt.Sprintf("the position follows %v, %s, which the bot was sent", last, describe(last, before.Moves()))
}

// earlierAnswers matches a last output of nothing but moves, which belong to other positions.
var earlierAnswers = regexp.MustCompile(`\nlast output:(\nbestmove .*)+(\nlast error output:|$)`)

// withoutLegalMoves keeps an illegal move and why it is so. The legal ones are listed apart.
func withoutLegalMoves(note string) string {
	line, _, _ := strings.Cut(note, "\n")
	line, _, _ = strings.Cut(line, " (legal: ")
	return line
}

// isOnlySlow reports whether an engine that ran out of time under a limit of
// depth or nodes answers under the least such limit.
func (s *subject) isOnlySlow(ctx context.Context, a answer) (bool, error) {
	if a.Limits.Time > 0 || !s.isEngine() {
		return false, nil
	}
	least := bot.Limits{Depth: min(a.Limits.Depth, 1), Nodes: min(a.Limits.Nodes, 1)}
	again, err := s.askAll(ctx, []questions.Question{a.Question}, least)
	return err == nil && (again[0].forfeit == nil || again[0].forfeit.Ending != record.Hang), err
}

// testGames catches what no chosen position does, such as a bug that needs a full board.
func testGames(ctx context.Context, s *subject, _ rule) (Check, error) {
	const count = 48
	set := slices.DeleteFunc(gamePositions(count), func(q questions.Question) bool { return len(q.Position.Moves()) == 0 })
	for i := range set {
		set[i].Causes = append(slices.Clone(basicRules), "start-position", "capture-choice", "quiet-limit", "quiet-count", "quiet-reset", "repetition")
	}
	return s.testLegal(ctx, set)
}

// gamePositions returns a position from each of so many random games, with the
// moves that led to it. The shortest come first, and some games are over.
func gamePositions(count int) []questions.Question {
	set := make([]questions.Question, count)
	for i := range set {
		const longest = 60
		random, q := rng.Source(i), questions.Question{Turn: bot.At(game.Start())}
		for moves := q.Position.Moves(); len(moves) > 0 && len(q.Moves) < i*longest/count; moves = q.Position.Moves() {
			q = q.After(moves[random.IntN(len(moves))])
		}
		set[i] = q
	}
	return set
}

// anyOf lists a few alternatives: "a1-a2, a1-b1 or a1-b2".
func anyOf(moves []string) string {
	const mostListed = 8
	if len(moves) > mostListed {
		moves = append(moves[:mostListed:mostListed], fmt.Sprintf("%d more", len(moves)-mostListed))
	}
	if last := len(moves) - 1; last > 0 {
		return strings.Join(moves[:last], ", ") + " or " + moves[last]
	}
	return strings.Join(moves, "")
}
