package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/blame"
	"alquerque/selfplay/check/internal/questions"
)

// testRule looks for an illegal move in the rule's own positions, and then runs its trials.
func testRule(ctx context.Context, s *subject, r rule) (Check, error) {
	// A bare position comes first, since fewer other bugs can show in it.
	set := slices.Clone(questions.Sets()[r.name])
	slices.SortStableFunc(set, func(a, b questions.Question) int { return min(len(a.Moves), 1) - min(len(b.Moves), 1) })
	c, err := s.testLegal(ctx, r.name, set)
	if err != nil || c.Status != Pass || len(r.trials) == 0 {
		return c, err
	}
	if s.movesInDoubt {
		return inconclusive("not tried: " + mendFirst), nil
	}
	return s.runTrials(ctx, r)
}

// testCompulsory adds captures that lose, which a search would rather decline.
// They follow the sacrifices among a trial's controls.
func testCompulsory(ctx context.Context, s *subject, r rule) (Check, error) {
	set := slices.Clone(questions.Sets()[r.name])
	for _, q := range questions.Sets()["limit-lure/control"] {
		if p := q.Position.Play(q.Right[0]); p.Jumpers() != 0 && !hasChain(p) {
			set = append(set, questions.Question{Turn: bot.At(p.WithQuiet(0))})
		}
	}
	return s.testLegal(ctx, r.name, set)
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
			set = append(set, questions.Question{Turn: q.Turn})
		}
	}
	// A straight chain comes first, since a bot that cannot turn plays it too.
	rank := func(q questions.Question) int {
		if len(q.Moves) > 0 || slices.ContainsFunc(q.Position.Moves(), blame.Turns) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(set, func(a, b questions.Question) int { return rank(a) - rank(b) })
	return s.testLegal(ctx, r.name, set)
}

// testFEN ends the run if the bot misreads positions, or crashes wherever a game may end. No later answer would mean anything.
func testFEN(ctx context.Context, s *subject, r rule) (Check, error) {
	set := questions.Sets()[r.name]
	const largest = 2
	if _, err := s.testLegal(ctx, r.name, set[len(set)-largest:]); err != nil {
		return Check{}, err
	}
	s.readsFullBoards = !slices.ContainsFunc(s.faults, func(f fault) bool { return !f.HasMove() })
	c, err := s.testLegal(ctx, r.name, set[:len(set)-largest])
	if slices.ContainsFunc(s.faults, func(f fault) bool { return !f.HasMove() }) {
		s.stopped = cmp.Or(s.stopped, mendFirst)
	}
	return c, err
}

// testForced asks where one kind of step is the only move. Many of these positions are plainly lost.
func testForced(ctx context.Context, s *subject, r rule) (Check, error) {
	c, err := testRule(ctx, s, r)
	s.playsLostGames = s.playsLostGames || c.Status == Pass
	return c, err
}

// testLegal passes a bot that plays a legal move in every position. It names no rule: see [subject.judge].
func (s *subject) testLegal(ctx context.Context, name string, set []questions.Question) (Check, error) {
	c, err := s.askLegal(ctx, name, set, s.limits)
	open := c.Reason == hidden && !slices.ContainsFunc(s.faults, func(f fault) bool { return s.charge(f).accused == name })
	if err != nil || c.Status != Pass && !open || !mayBeShallow(s.limits) || len(s.higher) == 0 {
		return c, err
	}
	// Some illegal moves tempt only a search that sees the reply.
	const mostPieces = 8
	small := slices.DeleteFunc(slices.Clone(set), func(q questions.Question) bool { return q.Position.PieceCount() > mostPieces })
	deeper, err := s.askLegal(ctx, name, small, s.higher[0])
	if err != nil {
		s.giveUp(s.higher[0])
	} else if deeper.Reason == hidden && !c.spoilt && !c.resigned {
		c = deeper
	}
	return c, nil
}

// Each fault costs an engine a restart. So a check ends after a few that could be its own, or after many of any kind.
const fewFaults, manyFaults = 4, 16

var errLimitTooHigh = errors.New("the bot finds no move under a higher limit")

func (s *subject) askLegal(ctx context.Context, name string, set []questions.Question, limits bot.Limits) (Check, error) {
	var forced tally
	var resigned []answer
	faults, own := 0, 0
	for batch := range slices.Chunk(set, cap(s.idle)) {
		if s.stopped != "" {
			return inconclusive(s.stopped), nil
		}
		answers, err := s.answersTo(ctx, batch, limits)
		if err != nil {
			return Check{}, err
		}
		for _, a := range answers {
			if s.learn(a); len(a.Position.Moves()) == 1 {
				forced.add(a, a.forfeit == nil)
			}
			switch {
			case a.broke() && limits != s.limits && !a.fault().HasMove():
				// A bot that has already gone wrong may have found no move under any limit.
				if s.faults == nil || a.forfeit.Ending == record.Hang {
					return Check{}, errLimitTooHigh
				}
			case a.broke():
				if err := s.note(ctx, name, a); err != nil || s.stopped != "" {
					return inconclusive(s.stopped), err
				}
				last := s.charge(s.faults[len(s.faults)-1])
				if faults++; slices.Contains(last.suspects.Likely, name) {
					own++
				}
				if own == fewFaults || faults >= min(manyFaults, max(fewFaults, len(set)*2/3)) || last.convicts(name) {
					return Check{Status: Inconclusive, Reason: hidden, spoilt: true}, nil
				}
			case a.forfeit != nil:
				resigned = append(resigned, a)
			}
		}
	}
	c := Check{Status: Inconclusive, Reason: hidden, resigned: resigned != nil}
	switch {
	case c.resigned && s.playsLostGames && len(forced.missed) == forced.asked && forced.asked >= max(fewFaults, len(set)/2):
		// A bot that plays on in lost positions, and resigns in all that need one rule, takes itself to have no move.
		return c, s.note(ctx, name, resigned[0])
	case faults > 0:
	case c.resigned:
		c.Reason = "it resigned; turn resigning off to be checked"
	default:
		c = Check{Status: Pass}
	}
	return c, nil
}

// testGames catches what no chosen position does, such as a bug that needs a full board.
func testGames(ctx context.Context, s *subject, r rule) (Check, error) {
	const count = 48
	set := slices.DeleteFunc(gamePositions(count), func(q questions.Question) bool { return len(q.Position.Moves()) == 0 })
	return s.testLegal(ctx, r.name, set)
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
