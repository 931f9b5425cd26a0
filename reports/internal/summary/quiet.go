package summary

import (
	"cmp"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/tally"
)

// Quiet describes what the limit on quiet steps did to the games.
type Quiet struct {
	// Drawn is the share of games that the limit ended.
	Drawn tally.Estimate `json:"drawn"`
	// LongestRun counts games by their most quiet steps in a row.
	LongestRun Histogram `json:"games_by_longest_run"`
	// Material is what was left in the games that the limit ended, the commonest first.
	Material []Material `json:"material_in_draws"`
	// Limits has an entry for each limit from 1 to the one in force.
	Limits []Limit `json:"limits"`
}

// Material counts the draws with these numbers of pieces left.
type Material struct {
	More  int `json:"more"`
	Fewer int `json:"fewer"`
	Games int `json:"games"`
}

// Limit says what a limit would have done to the same moves.
type Limit struct {
	Steps int `json:"steps"`
	// Reached is the share of all games that it would have drawn.
	Reached tally.Estimate `json:"reached"`
	// WinsCut is the share of the won games that it would have drawn.
	WinsCut tally.Estimate `json:"wins_cut"`
}

type quietCollector struct {
	drawn            tally.Mean
	longest          Histogram
	material         [game.MaxPieces + 1][game.MaxPieces + 1]int
	reached, winsCut []tally.Mean // by limit, less one
}

func (c *quietCollector) add(u tally.Unit, g *datasets.Game) {
	p, drawing := g.Start, 0 // drawing is the largest limit that would have drawn the game
	for _, m := range g.Moves {
		drawing = max(drawing, p.Quiet())
		p = p.Play(m)
	}
	c.longest.add(g.Result, max(drawing, p.Quiet()))
	if p.CanMove() { // A step that blocks the opponent wins, even as the last allowed.
		drawing = max(drawing, p.Quiet())
	}
	for i := range c.reached {
		c.reached[i].Count(u, drawing > i)
		if g.Result != game.Draw {
			c.winsCut[i].Count(u, drawing > i)
		}
	}
	c.drawn.Count(u, g.Ending == game.QuietLimit)
	if a, b := p.Mover().Count(), p.Other().Count(); g.Ending == game.QuietLimit {
		c.material[max(a, b)][min(a, b)]++
	}
}

func (c *quietCollector) result() Quiet {
	q := Quiet{Drawn: c.drawn.Share(), LongestRun: c.longest, Material: []Material{}}
	for more, row := range c.material {
		for fewer, games := range row {
			if games > 0 {
				q.Material = append(q.Material, Material{more, fewer, games})
			}
		}
	}
	slices.SortStableFunc(q.Material, func(a, b Material) int { return cmp.Compare(b.Games, a.Games) })
	for i := range c.reached {
		q.Limits = append(q.Limits, Limit{i + 1, c.reached[i].Share(), c.winsCut[i].Share()})
	}
	return q
}
