// Package strategy finds out from games how to play, as numbers and as sections
// of a page. Figures "in play" are associations with results. "Proved" figures
// come from the true values of positions that arose in the games.
package strategy

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
)

// Collector gathers counts from every game, and samples of bounded size.
type Collector struct {
	reach  reach
	record record // of the game being added
	topics []topic
	// What the topics share.
	games  int
	rules  game.Rules
	points pointCollector
	steps  study[choice]
	draws  study[drawnGame]
}

// NewCollector prepares for about this many games, and for tables with so many pieces.
func NewCollector(games, tablePieces int) *Collector {
	return &Collector{
		reach: reach(tablePieces), topics: newTopics(),
		points: newPointCollector(games), steps: newChoiceStudy(20_000), draws: newStudy[drawnGame](5_000),
	}
}

// Add studies a pair, except for games that are unfinished, forfeited or repeated.
func (c *Collector) Add(pair tally.Pair) {
	r := &c.record
	for i, g := range pair.Games {
		if pair.Repeat > 0 || !tally.Decided(g) {
			continue
		}
		c.games, c.rules = c.games+1, g.Start.Rules()
		r.load(g, pair.Unit, rng.Derive(pair.Hash, uint64(i)))
		for _, ply := range r.steps {
			offerChoice(&c.steps, r, ply, c.reach)
		}
		if c.points.wants(pair.Hash) {
			for _, ply := range r.settled {
				c.points.add(r, r.positions[ply])
			}
		}
		c.addDraw(r)
		for i := range c.topics {
			c.topics[i].add(r, c.reach)
		}
	}
}

// AdviceInPlay returns the figures on the usual advice that need no solving.
func (c *Collector) AdviceInPlay() []Advice {
	_, advice := c.points.result()
	return advice
}

// Solve concludes every topic. It is the last call on c, and fails only if ctx ends.
func (c *Collector) Solve(ctx context.Context, budget Budget) (*Strategy, error) {
	e := &evidence{games: c.games, rules: c.rules}
	e.solving = Solving{TablePieces: int(c.reach), MostPieces: c.reach.furthest(), Seconds: budget.Time.Seconds()}
	e.points, e.advice = c.points.result()
	c.points = pointCollector{} // to make room for proofs
	proofs := newSession(ctx, budget)
	e.steps = judgeStudy(proofs.stage("steps", 0.2), &c.steps, &e.solving.Steps, valueMoves)
	e.draws = judgeStudy(proofs.stage("draws", 0.15), &c.draws, &e.solving.Draws, judgeDraw)
	var byTime []*topic
	for i := range c.topics {
		byTime = append(byTime, &c.topics[i])
	}
	slices.SortStableFunc(byTime, func(a, b *topic) int { return cmp.Compare(a.time, b.time) })
	for _, t := range byTime {
		t.part = t.conclude(proofs.stage(strings.ReplaceAll(t.key, "_", " "), t.time), e)
	}
	return &Strategy{c.games, c.topics, e.solving}, ctx.Err()
}

// Strategy is what a set of games teaches.
type Strategy struct {
	games   int
	topics  []topic
	solving Solving
}

// MarshalJSON writes each topic's numbers under its key.
func (s *Strategy) MarshalJSON() ([]byte, error) {
	numbers := map[string]any{"games": s.games, "solving": s.solving}
	for _, t := range s.topics {
		if t.part.numbers != nil {
			numbers[t.key] = t.part.numbers
		}
	}
	return json.Marshal(numbers)
}

// Findings returns the claims that the games support.
func (s *Strategy) Findings() (findings []page.Finding) {
	for _, t := range slices.SortedStableFunc(slices.Values(s.topics), func(a, b topic) int { return a.rank - b.rank }) {
		findings = append(findings, t.part.findings...)
	}
	return findings
}

// Sections returns those on how to play. The first continues the summary's on the quiet limit.
func (s *Strategy) Sections() (sections []page.Section) {
	if s.games == 0 {
		return nil
	}
	for _, t := range s.topics {
		sections = append(sections, t.part.section)
	}
	return sections
}
