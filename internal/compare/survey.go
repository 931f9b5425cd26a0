package compare

import (
	"context"
	"fmt"
	"slices"

	"alquerque/internal/format"
	"alquerque/internal/parallel"
	"alquerque/internal/rng"
	"alquerque/internal/scatter"
	"alquerque/selfplay/check"
)

// Change says how the bots' answers to the same questions differ.
type Change struct {
	Summary string `json:"summary"`
	// Positions counts the questions, Different the answers that differ in move, score or nodes, and DifferentMoves those that do in the move.
	Positions      int `json:"positions"`
	Different      int `json:"different"`
	DifferentMoves int `json:"different_moves"`
	// First is where they part. It expects the old bot's answer.
	First *check.Failure `json:"first,omitempty"`

	// evaluation is whether the scores of one ply differ, or nil if that is unknown.
	evaluation *bool
}

const (
	// The survey asks a few positions of each game, because an engine may be slow to begin one.
	positionsPerGame = 6
	// Each round starts the bots anew, since one process may happen to run faster than another.
	surveyRounds = 6
)

// surveyGames returns stretches of random games. Half are endgames, and a third near the quiet limit.
func (c *comparison) surveyGames() (games [][]question) {
	random := rng.Source(rng.Derive(c.Seed, 2))
	for asked := 0; asked < c.Positions; {
		_, start := scatter.Game(&random, c.Rules, random.IntN(24))
		if len(games)%2 == 0 {
			start = scatter.Endgame(&random, c.Rules, 3+random.IntN(7))
		}
		if len(games)%3 == 2 {
			start = scatter.Late(&random, start)
		}
		var list []question
		for q := opening(start, shortSeed(&random)); !over(q.Position) && len(list) < min(positionsPerGame, c.Positions-asked); {
			list = append(list, q)
			for ply := 0; ply < 2 && !over(q.Position); ply++ {
				moves := q.Position.Moves()
				q = q.then(moves[random.IntN(len(moves))])
			}
		}
		games, asked = append(games, list), asked+len(list)
	}
	return games
}

// round is a share of the survey: the new bot's games, and the old one's.
type round [2][]answers

// survey puts the same questions to both bots, and times them.
func (c *comparison) survey(ctx context.Context) error {
	games := c.surveyGames()
	shares := slices.Chunk(games, (len(games)+surveyRounds-1)/surveyRounds)
	c.surveyed = map[*subject][]answers{}
	for r, err := range parallel.Map(ctx, c.Workers, parallel.Jobs(shares), c.surveyRound) {
		if err != nil {
			return err
		}
		var tooMany error
		for i, s := range c.subjects() {
			for _, list := range r[i] {
				if list, err = s.setForfeitAside(list); err != nil {
					tooMany = err
				}
				c.surveyed[s] = append(c.surveyed[s], list)
			}
		}
		if tooMany != nil {
			return tooMany
		}
		c.pace.add(r)
		c.Progress.Report("survey", int64(len(c.surveyed[c.newer])), int64(len(games)))
	}
	c.noteChange(ctx)
	return nil
}

// surveyRound lets the bots take turns, so that other work on the machine slows both alike.
func (c *comparison) surveyRound(ctx context.Context, games [][]question) (r round, _ error) {
	interviews := [2]*interview{c.newer.interview(ctx), c.older.interview(ctx)}
	defer interviews[0].close()
	defer interviews[1].close()
	var forfeits []answers
	for i := 0; i < len(games) && !tooManyForfeits(forfeits); i++ {
		for _, side := range [2]int{i / 2 % 2, 1 - i/2%2} { // not i%2, which tells the endgames
			in := interviews[side]
			in.timed = i >= len(games)/3 // the first games warm up a compiler such as JavaScript's
			for _, q := range games[i] {
				in.ask(q)
			}
			if in.err != nil {
				return r, in.err
			}
			list := in.take()
			if r[side] = append(r[side], list); list.last().forfeit != nil {
				forfeits = append(forfeits, list)
			}
		}
	}
	return r, nil
}

func (c *comparison) noteChange(ctx context.Context) {
	change := &c.Change
	var first *fault
	for i, newer := range c.surveyed[c.newer] {
		older := c.surveyed[c.older][i]
		for j, a := range newer[:min(len(newer), len(older))] {
			if change.Positions++; a.reply == older[j].reply {
				continue
			}
			if change.Different++; first == nil {
				first = &fault{newer[:j+1], older[j].String(), a.String()}
			}
			if a.move != older[j].move {
				change.DifferentMoves++
			}
		}
	}
	positions := format.Plural(change.Positions, "position")
	switch {
	case first == nil:
		change.Summary = fmt.Sprintf("Both bots gave the same moves, scores and nodes in %s.", positions)
		return
	case change.DifferentMoves == 0:
		change.Summary = fmt.Sprintf("Both bots played the same moves in %s, but the score or the nodes differ in %s.", positions, format.Count(change.Different))
	default:
		change.Summary = fmt.Sprintf("The bots played different moves in %s of %s.", format.Count(change.DifferentMoves), positions)
	}
	change.First = c.newer.failure(ctx, *first)
}
