package check

import (
	"context"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// scoreOrder counts the boards on which a colour scored a won position above a lost one, or below it.
type scoreOrder struct {
	right int
	// reversed holds the answers in the won position.
	reversed []answer
}

// testScoreSide compares scores with each other and not with zero, because an engine's zero may lie anywhere.
func testScoreSide(ctx context.Context, s *subject, r rule) (Check, error) {
	var set []questions.Question
	for _, q := range questions.Sets()[r.name] {
		won, lost := q.Position, questions.OtherToMove(q.Position)
		for _, p := range []game.Position{won, lost.SwapColours(), won.SwapColours(), lost} {
			set = append(set, questions.Question{Turn: bot.At(p)})
		}
	}
	c, err := s.withEnoughSearch(ctx, r.name, func(ctx context.Context, limits bot.Limits) (Check, *answer, error) {
		var orders [2]scoreOrder
		for batch := range slices.Chunk(set, batchSize) {
			answers, err := s.askAll(ctx, batch, limits)
			if err != nil {
				return Check{}, nil, err
			} else if at := slices.IndexFunc(answers, answer.broke); at >= 0 {
				return Check{}, &answers[at], nil
			} else if !s.givesScores {
				return Check{Status: unsupported}, nil, nil
			}
			for pair := range slices.Chunk(answers, 2) {
				switch won, lost, order := pair[0], pair[1], &orders[pair[0].Position.Side()]; {
				case !won.scored || !lost.scored:
				case won.score > lost.score:
					order.right++
				case won.score < lost.score:
					order.reversed = append(order.reversed, won)
				}
			}
		}
		return s.judgeScores(orders, len(set)/4), nil, nil
	})
	if c.Reason == noScores {
		c.Status = unsupported
	}
	return c, err
}

const noScores = "it gives no scores that differ"

func (s *subject) judgeScores(orders [2]scoreOrder, boards int) Check {
	black, white := orders[game.Black], orders[game.White]
	if black.right+len(black.reversed)+white.right+len(white.reversed) == 0 {
		return inconclusive(noScores)
	}
	// Scores that were drawn by lot would fail about one time in seven million.
	for side, order := range orders {
		if other := game.Side(side).Opponent(); len(order.reversed) >= boards-1 && orders[other].right >= boards-1 {
			a := order.reversed[0]
			return Check{Status: Fail,
				Reason: fmt.Sprintf("its scores are from %s's side: as %s it scored a lost position above a won one on %d of %d boards",
					format.Side(other), format.Side(game.Side(side)), len(order.reversed), boards),
				Failure: s.failure(a, "a high score, since the mover wins", fmt.Sprint("a score of ", a.score))}
		}
	}
	if black.right > 3*len(black.reversed) && white.right > 3*len(white.reversed) {
		return Check{Status: Pass}
	}
	return inconclusive(fmt.Sprintf("it scored a lost position above a won one on %d of %d boards", len(black.reversed)+len(white.reversed), 2*boards))
}
