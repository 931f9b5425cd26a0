package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// query is an optional command, whose responses are compared with ours.
type query struct {
	command string
	// offered reports whether a response in the start position answers the command,
	// rightly or not. Some engines respond "false" or "unknown" to any query.
	offered func(response string) bool
	// judge returns two empty strings for a right response.
	judge func(p game.Position, response string) (expected, got string)
}

func testMoveLists(ctx context.Context, s *subject, _ rule) (Check, error) {
	offered := func(response string) bool { return slices.ContainsFunc(strings.Fields(response), isPath) }
	return s.testQueries(ctx, isUnfinished, query{"query moves", offered, judgeMoveList})
}

func isUnfinished(p game.Position) bool { return len(p.Moves()) > 0 }

func judgeMoveList(p game.Position, response string) (expected, got string) {
	legal := p.Moves()
	expected, missing := "all of "+strings.Join(questions.Spell(legal), " "), slices.Clone(legal)
	for text := range strings.FieldsSeq(response) {
		m, err := p.ParseMove(text)
		if err != nil {
			return expected, "a list in which " + withoutLegalMoves(excerpt(err.Error()))
		}
		at := slices.Index(missing, m)
		if at < 0 {
			return expected, fmt.Sprintf("a list with %v twice", m)
		}
		missing = slices.Delete(missing, at, at+1)
	}
	if len(missing) > 0 {
		return expected, fmt.Sprintf("a list without %v, %s", missing[0], describe(missing[0], legal))
	}
	return "", ""
}

// describe names what sets a move apart, as a hint of why an engine lacks it.
func describe(m game.Move, legal []game.Move) string {
	switch {
	case slices.ContainsFunc(legal, func(other game.Move) bool { return other.Taken().Count() > m.Taken().Count() }):
		return "a capture that is shorter than another"
	case m.Taken().Count() > 1:
		return "a chain of hops"
	case m.IsCapture():
		return "a capture"
	case m.From().Rank() == m.To().Rank():
		return "a sideways step"
	case m.From().File() == m.To().File():
		return "a step forward"
	}
	return "a diagonal step"
}

func testMoveCounts(ctx context.Context, s *subject, _ rule) (Check, error) {
	const deepest = 3
	var queries []query
	for depth := 1; depth <= deepest; depth++ {
		offered := func(response string) bool { n, _ := strconv.Atoi(response); return n > 0 }
		count := func(p game.Position) string { return fmt.Sprint(p.Perft(depth)) }
		queries = append(queries, query{fmt.Sprintf("query perft %d", depth), offered, judgeBy(count)})
	}
	// Many a correct engine counts its moves without a look at the quiet limit.
	return s.testQueries(ctx, func(p game.Position) bool { return p.StepsLeft() >= deepest }, queries...)
}

func testResults(ctx context.Context, s *subject, _ rule) (Check, error) {
	results := []string{game.Unfinished: "none", game.BlackWins: "p1win", game.WhiteWins: "p2win", game.Draw: "draw"}
	result := func(p game.Position) string { r, _ := p.Outcome(); return results[r] }
	isOver := func(p game.Position) string { return strconv.FormatBool(!isUnfinished(p)) }
	blackMoves := func(p game.Position) string { return strconv.FormatBool(p.Side() == game.Black) }
	oneOf := func(words ...string) func(string) bool {
		return func(response string) bool { return slices.Contains(words, strings.ToLower(response)) }
	}
	return s.testQueries(ctx, func(game.Position) bool { return true },
		query{"query result", oneOf(results...), judgeBy(result)},
		query{"query gameover", oneOf("true", "false"), judgeBy(isOver)},
		query{"query p1turn", oneOf("true", "false"), judgeBy(blackMoves)})
}

func judgeBy(right func(game.Position) string) func(game.Position, string) (expected, got string) {
	return func(p game.Position, response string) (string, string) {
		if strings.EqualFold(response, right(p)) {
			return "", ""
		}
		return "response " + right(p), "response " + excerpt(response)
	}
}

// testQueries tries each query that the engine offers, in the positions that suit.
func (s *subject) testQueries(ctx context.Context, suits func(game.Position) bool, queries ...query) (Check, error) {
	set, verdict := slices.DeleteFunc(queryPositions(), func(q questions.Question) bool { return !suits(q.Position) }), Check{Status: unsupported}
	for _, q := range queries {
		c, err := s.testQuery(ctx, q, set)
		if err != nil || c.Status == Fail {
			return c, err
		} else if c.Status == Pass {
			verdict = c
		}
	}
	return verdict, nil
}

func (s *subject) testQuery(ctx context.Context, q query, set []questions.Question) (Check, error) {
	if offered, err := s.offers(ctx, q); err != nil || !offered {
		return Check{Status: unsupported}, err
	}
	session, err := s.spec.OpenSession(ctx, s.rules)
	if err != nil {
		return Check{}, err
	}
	defer session.Close()
	for _, at := range set {
		failure := Failure{Position: at.Position, Expected: "a response", Commands: append(s.greeting(), at.Command(), q.command)}
		lines, err := session.Ask(ctx, "response", at.Command(), q.command)
		if err != nil {
			return failOnForfeit(err, failure)
		}
		if failure.Expected, failure.Got = q.judge(at.Position, response(lines)); failure.Got != "" {
			return Check{Status: Fail, Failure: &failure}, nil
		}
	}
	return Check{Status: Pass}, nil
}

// offers reports whether the engine answers a query. One that crashes on it lacks it, which is no fault.
// It has a session of its own, so that a late response is never taken for that of another query.
func (s *subject) offers(ctx context.Context, q query) (bool, error) {
	session, err := s.spec.OpenSession(ctx, s.rules)
	if err != nil {
		return false, err
	}
	defer session.Close()
	const longestWait = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	answer, err := responseIfAny(ctx, session, "position startpos", q.command)
	if err != nil || !q.offered(answer) {
		return false, nil
	}
	// The same response to a query that means nothing is no answer.
	other, err := responseIfAny(ctx, session, "query nothing")
	return err == nil && other != answer, nil
}

// responseIfAny sends isready twice, because an engine may answer the first ahead of the commands that it has queued.
func responseIfAny(ctx context.Context, session *bot.Session, commands ...string) (string, error) {
	lines, err := session.Ask(ctx, "readyok", append(commands, "isready")...)
	if err != nil {
		return "", err
	}
	later, err := session.Ask(ctx, "readyok", "isready")
	return response(append(lines, later...)), err
}

func response(lines []string) string {
	for _, line := range lines {
		if text, ok := strings.CutPrefix(line, "response "); ok {
			return text
		}
	}
	return ""
}

// queryPositions returns the positions of all checks, those with fewest pieces
// first. A trial's positions come with some a move later, many of which end the game.
func queryPositions() []questions.Question {
	set := gamePositions(200)
	for _, name := range slices.Sorted(maps.Keys(questions.Sets())) {
		for i, q := range questions.Sets()[name] {
			if q.Right == nil {
				set = append(set, q)
			} else if moves := q.Position.Moves(); i < questions.FirstLook && strings.HasSuffix(name, "/test") {
				set = append(set, q, q.After(q.Right[0]), q.After(moves[0]), q.After(moves[len(moves)-1]))
			}
		}
	}
	slices.SortStableFunc(set, func(a, b questions.Question) int {
		return cmp.Or(cmp.Compare(a.Start.PieceCount(), b.Start.PieceCount()), cmp.Compare(len(a.Moves), len(b.Moves)))
	})
	return set
}
