package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alquerque/internal/record"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/blame"
	"alquerque/selfplay/check/internal/questions"
)

// fault is an answer that no correct bot gives.
type fault struct {
	answer
	blame.Fault
	// asker is the check that met it, which need not be the one to blame.
	asker string
}

// note keeps an answer that broke the rules or the protocol, and asks what more is needed to tell which rule.
func (s *subject) note(ctx context.Context, asker string, a answer) error {
	f := fault{a, a.fault(), asker}
	switch {
	case a.forfeit.Ending == record.Hang:
		// Each further hang would cost as long again.
		s.stopped = "the engine hung in an earlier check"
		if slow, err := s.isOnlySlow(ctx, a); slow || err != nil {
			return err
		}
	case len(a.Moves) > 0:
		// If it goes wrong without the moves that led here too, they are not the cause.
		bare, err := s.askOne(ctx, questions.Question{Turn: bot.At(a.Position)}, a.Limits)
		if err != nil {
			return err
		} else if s.isFault(bare) {
			return s.note(ctx, asker, bare)
		}
	}
	s.faults = append(s.faults, f)
	return s.forceHops(ctx, f.Declined())
}

// forceHops tells a bot that would rather not capture from one that cannot: it leaves it no step to make instead.
func (s *subject) forceHops(ctx context.Context, hops []blame.Hop) error {
	for _, hop := range hops {
		if s.stopped != "" || slices.ContainsFunc(hops, s.habits.Knows) {
			break
		} else if s.habits.Lacks(hop) {
			continue
		}
		a, err := s.askOne(ctx, questions.Question{Turn: bot.At(hop.Forced())}, s.limits)
		if err != nil {
			return err
		} else if s.isFault(a) && !a.fault().HasMove() {
			s.habits.Lacked(hop)
		}
		if a.forfeit != nil && a.forfeit.Ending == record.Hang {
			s.stopped = "the engine hung in an earlier check"
		}
	}
	return nil
}

// isFault also counts a resignation, from a bot that is known to give up only where it finds no move.
func (s *subject) isFault(a answer) bool { return a.broke() || a.forfeit != nil && s.playsLostGames }

// isOnlySlow reports whether an engine that ran out of time under a limit of
// depth or nodes answers under the least such limit.
func (s *subject) isOnlySlow(ctx context.Context, a answer) (bool, error) {
	if a.Limits.Time > 0 || !s.spec.External() {
		return false, nil
	}
	again, err := s.askOne(ctx, a.Question, bot.Limits{Depth: min(a.Limits.Depth, 1), Nodes: min(a.Limits.Nodes, 1)})
	if err != nil || again.forfeit != nil && again.forfeit.Ending == record.Hang {
		return false, err
	}
	s.stopped = fmt.Sprintf("%q takes the engine too long; give it a lower limit or a longer timeout", goCommand(a.Limits))
	return true, nil
}

func (a answer) fault() blame.Fault {
	f := blame.Fault{Turn: a.Turn, Crashed: a.forfeit.Ending == record.Crash}
	if a.forfeit.Ending == record.IllegalMove {
		f.Text, _, _ = strings.Cut(a.refusal(), " ")
	}
	return f
}

// refusal is what the referee said of an illegal move. It starts with the move.
func (a answer) refusal() string {
	return withoutLegalMoves(strings.TrimPrefix(a.forfeit.Note, fmt.Sprintf("illegal move in %v: ", a.Position)))
}

// failed returns the verdict of the check that a fault is blamed on.
func (s *subject) failed(a answer) Check {
	got := earlierAnswers.ReplaceAllString(a.forfeit.Error(), "$2")
	switch a.forfeit.Ending {
	case record.IllegalMove:
		got = a.refusal()
	case record.Resignation:
		got = "a resignation, though it plays on in lost positions"
	}
	c := Check{Status: Fail, Failure: s.failure(a, anyOf(questions.Spell(a.Position.Moves())), got)}
	if len(a.Moves) > 0 {
		c.Reason = describeLastMove(a.Turn)
	} else if a.Position.Jumpers() != 0 && slices.ContainsFunc(a.fault().Declined(), s.habits.Lacks) {
		c.Reason = "it finds no move at all where this capture is its only one"
	}
	return c
}

// describeLastMove names the move that led to a position. A bot that does not know that move goes wrong only after it.
func describeLastMove(turn bot.Turn) string {
	before, last := turn.Start, turn.Moves[len(turn.Moves)-1]
	for _, m := range turn.Moves[:len(turn.Moves)-1] {
		before = before.Play(m)
	}
	return fmt.Sprintf("it goes wrong after a list of moves that ends with %v, %s", last, describe(last, before.Moves()))
}

// earlierAnswers matches a last output of nothing but moves and their scores, which belong to other positions.
var earlierAnswers = regexp.MustCompile(`\nlast output:((?:\ninfo .*)*\nbestmove .*)+(\nlast error output:|$)`)

// withoutLegalMoves keeps an illegal move and why it is so. The legal ones are listed apart.
func withoutLegalMoves(note string) string {
	line, _, _ := strings.Cut(note, "\n")
	line, _, _ = strings.Cut(line, " (legal: ")
	return line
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
