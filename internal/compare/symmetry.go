package compare

import (
	"cmp"
	"context"
	"fmt"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/check"
)

// askTwins asks for a search of one ply, because a deeper one depends on the order of the moves, which
// may differ by colour. If the twin scores differently, it goes on to the twin's mirror image, which is the
// counterpart for a bot that turns the board round, and to the position itself with another seed.
func askTwins(in *interview, q question) {
	ask := func(p game.Position, seed uint64) answer {
		twin := in.shallow(opening(p, seed), 1)
		if twin.Limits.Nodes > 0 { // enough to finish the ply
			twin.Limits.Nodes = max(twin.Limits.Nodes, quickSearch.Nodes)
		}
		return in.ask(twin)
	}
	if p := q.Position; ask(p, q.seed).score != ask(p.SwapColours(), q.seed).score {
		ask(p.SwapColours().Mirror(), q.seed)
		ask(p, q.seed+1)
	}
}

func unequalTwins(_ *subject, list answers) *fault {
	if len(list) < 2 || !list[0].scored || !list[1].scored || list[0].score == list[1].score || len(list) > 2 && list[0].score == list[2].score {
		return nil
	}
	return &fault{list[:2], fmt.Sprintf("score %d, as with the colours swapped (%v)", list[0].score, list[0].Position), fmt.Sprint("score ", list[1].score)}
}

// lean returns 1 if the twin with Black to move has the higher score, -1 if it has the lower, and else 0.
func lean(list answers) int {
	if unequalTwins(nil, list) == nil {
		return 0
	}
	return cmp.Compare(list[0].score, list[1].score) * (1 - 2*int(list[0].Position.Side()))
}

// twinCounts sums one bot's tests.
type twinCounts struct{ scored, bySeed, unequal, lean int }

func countTwins(tests []answers) (n twinCounts) {
	for _, list := range tests {
		if len(list) > 0 && list[0].scored {
			n.scored++
		}
		if len(list) > 3 && list[3].score != list[0].score {
			n.bySeed++
		}
		n.lean, n.unequal = n.lean+lean(list), n.unequal+lean(list)*lean(list)
	}
	return n
}

func (c *comparison) symmetry(ctx context.Context) (Finding, error) {
	var questions []question
	for _, game := range c.surveyGames() {
		// Many bots search deeper after a capture or an only move.
		if p := game[0].Position; p.Jumpers() == 0 && len(p.Moves()) > 1 && len(questions) < c.Positions/12 {
			questions = append(questions, game[0])
		}
	}
	tests := map[*subject][]answers{}
	if err := askEach(ctx, c, Symmetry, tests, questions, askTwins); err != nil {
		return Finding{}, err
	}
	newer, older := countTwins(tests[c.newer]), countTwins(tests[c.older])
	if newer.scored == 0 {
		return Finding{Kind: Symmetry, Status: check.Inconclusive, Summary: "The new bot gives no scores."}, nil
	}
	c.noteEvaluation(tests)
	favoured := game.Black
	if newer.lean < 0 {
		favoured = game.White
	}
	cause := func([]fault) string {
		return fmt.Sprintf("A term of the evaluation counts for one colour only, or its table is not turned round for the other. It mostly favours %s.", format.Side(favoured))
	}
	// Pruning among captures makes a few twins differ, in both directions.
	strength, byOrder := max(newer.lean, -newer.lean), newer.scored/20
	if isNew((newer.unequal+strength)/2, (newer.unequal-strength)/2) {
		byOrder = newer.scored / 200
	}
	habits := []habit{{does: "scored a position and its colour-swapped twin differently", find: unequalTwins, cause: cause,
		excused: max(newer.bySeed, byOrder), excuse: "Noise or the order of the moves can explain that."}}
	// Where noise or an ignored depth makes twins differ anyway, it still shows if nearly all differ in one direction.
	if strength > newer.scored/4 && seemsNew(strength, max(older.lean, -older.lean)) {
		habits = append(habits, habit{does: "scored " + format.Side(favoured) + " higher than the other colour in its place", cause: cause,
			find: func(s *subject, list answers) *fault {
				if s != c.newer || lean(list)*newer.lean <= 0 {
					return nil
				}
				return unequalTwins(s, list)
			}})
	}
	return c.judge(ctx, Symmetry, tests, habits, fmt.Sprintf("It scored %s the same with the colours swapped.", format.Plural(newer.scored, "position"))), nil
}

// noteEvaluation records whether the bots' searches of one ply score differently, if both keep to that depth.
func (c *comparison) noteEvaluation(tests map[*subject][]answers) {
	differs := false
	for i, newer := range tests[c.newer] {
		older := tests[c.older][i]
		if len(newer) == 0 || len(older) == 0 || !newer[0].scored || !older[0].scored || max(newer[0].depth, older[0].depth) > 1 {
			return
		}
		differs = differs || newer[0].score != older[0].score && !newer[0].score.Decisive()
	}
	c.Change.evaluation = &differs
}
