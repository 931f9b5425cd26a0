// Package strategy finds out from games how to play, as numbers and as sections
// of a page. Figures "in play" are associations with results. "Proved" figures
// come from the true values of positions that arose in the games.
package strategy

import (
	"context"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/reports/internal/tally"
)

// Strategy is what a set of games teaches.
type Strategy struct {
	// Games counts those studied: not unfinished, forfeited or in a repeated pair.
	Games      int        `json:"games"`
	Openings   *Openings  `json:"openings,omitempty"`
	Points     Points     `json:"points"`
	Advice     []Advice   `json:"advice"`
	Captures   Captures   `json:"captures"`
	Sacrifices Sacrifices `json:"sacrifices"`
	Leads      Leads      `json:"leads"`
	Draws      Draws      `json:"draws"`
	Lessons    []Lesson   `json:"instructive_games,omitempty"`
	Puzzles    []Puzzle   `json:"puzzles,omitempty"`
	Solving    Solving    `json:"solving"`
}

// Collector gathers counts from every game, and samples of bounded size.
type Collector struct {
	reach    reach
	games    int
	record   record // of the game being added
	openings openingCollector
	points   pointCollector
	steps    study[choice]
	captures captureCollector
	offers   sacrificeCollector
	leads    leadCollector
	draws    study[drawnGame]
	lessons  lessonCollector
}

// NewCollector prepares for about this many games, and for tables with so many pieces.
func NewCollector(games, tablePieces int) *Collector {
	return &Collector{
		reach: reach(tablePieces), points: newPointCollector(games),
		steps: newChoiceStudy(20_000), draws: newStudy[drawnGame](5_000),
		captures: captureCollector{choices: newChoiceStudy(10_000)},
		leads:    leadCollector{positions: newStudy[game.Position](20_000)},
	}
}

// record is a game with its positions.
type record struct {
	*datasets.Game
	unit tally.Unit
	hash uint64
	// positions has the one before each move, and the last.
	positions []game.Position
}

// Add studies a pair.
func (c *Collector) Add(pair tally.Pair) {
	if pair.Repeat > 0 {
		return
	}
	for i, g := range pair.Games {
		if !tally.Decided(g) {
			continue
		}
		c.games++
		r := &c.record
		*r = record{g, pair.Unit, rng.Derive(pair.Hash, uint64(i)), append(r.positions[:0], g.Start)}
		for ply, m := range g.Moves {
			r.positions = append(r.positions, r.positions[ply].Play(m))
		}
		c.openings.add(r)
		c.addPlies(r, c.points.wants(pair.Hash))
		c.offers.add(r, &c.lessons)
		c.addDraw(r)
		c.lessons.addBlockade(r)
	}
}

// freshSteps is how long after a capture positions are sampled. Later ones are
// mostly the shuffling of a draw, and would outnumber all others.
const freshSteps = 10

func (c *Collector) addPlies(r *record, forPoints bool) {
	var seen leadsSeen
	for ply := r.OpeningPlies; ply < len(r.Moves); ply++ {
		p := r.positions[ply]
		if r.Moves[ply].IsCapture() {
			c.captures.add(r, ply, c.reach)
			continue
		}
		if p.Quiet() > freshSteps {
			continue
		}
		offerChoice(&c.steps, r, ply, c.reach)
		if !threatened(p) {
			c.leads.add(r, p, &seen, c.reach)
			c.lessons.addComeback(r, ply)
			if forPoints {
				c.points.add(r, p)
			}
		}
	}
}

// threatened reports whether the waiting side could capture if it were to move.
func threatened(p game.Position) bool {
	return p.Rules().Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side().Opponent(), 0).Jumpers() != 0
}

// lead returns how many more pieces the mover has.
func lead(p game.Position) int { return p.Mover().Count() - p.Other().Count() }

// InPlay returns the figures that need no solving.
func (c *Collector) InPlay() *Strategy {
	s := &Strategy{
		Games: c.games, Openings: c.openings.result(), Captures: c.captures.result(),
		Sacrifices: c.offers.result(), Leads: c.leads.result(),
	}
	s.Points, s.Advice = c.points.result()
	s.Points.Captures = c.captures.shares()
	return s
}

// Solve returns all figures. It is the last call on c, and fails only if ctx ends.
func (c *Collector) Solve(ctx context.Context, budget Budget) (*Strategy, error) {
	s, solving := c.InPlay(), newSession(ctx, budget)
	c.points, c.openings = pointCollector{}, openingCollector{} // to make room for proofs
	s.Solving = Solving{TablePieces: int(c.reach), MostPieces: c.reach.furthest(), Seconds: budget.Time.Seconds()}
	// Each study may use this part of the time that the earlier ones have left.
	steps := judgeStudy(solving.stage("steps", 0.2), &c.steps, &s.Solving.Steps, valueMoves)
	captures := judgeStudy(solving.stage("captures", 0.1), &c.captures.choices, &s.Solving.Captures, valueMoves)
	draws := judgeStudy(solving.stage("draws", 0.15), &c.draws, &s.Solving.Draws, judgeDraw)
	s.Leads.addProved(judgeStudy(solving.stage("leads", 0.2), &c.leads.positions, &s.Solving.Leads, valuePosition))
	addProvedAdvice(s.Advice, steps)
	s.Captures.addProved(captures)
	s.Sacrifices.addProved(steps)
	s.Draws = summariseDraws(draws)
	c.lessons.addThrownWin(draws)
	s.Lessons = c.lessons.annotate(solving.stage("games", 0.1), budget.Tables)
	s.Puzzles = choosePuzzles(solving.stage("puzzles", 0.1), steps)
	s.Openings.solve(solving.stage("openings", 1), &s.Solving.Openings)
	return s, ctx.Err()
}
