// Package summary says who won a set of games, how long they took and how they
// ended, as numbers and as sections of a page.
package summary

import (
	"cmp"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/tally"
)

// Summary describes games played under one set of rules. Shares leave
// unfinished games out.
type Summary struct {
	QuietLimit int `json:"quiet_limit"`
	Games      int `json:"games"`
	Distinct   int `json:"distinct_games"`
	Unfinished int `json:"unfinished"`
	Forfeits   int `json:"forfeits"`
	// Black is the record of whoever had Black.
	Black tally.Record `json:"black"`
	// Players has the busiest first.
	Players []Player `json:"players"`
	Given   Given    `json:"given_openings"`
	Lengths Lengths  `json:"lengths"`
	Endings []Ending `json:"endings"`
	Quiet   Quiet    `json:"quiet_rule"`
}

// Player is the results of a bot or a person.
type Player struct {
	Name    string       `json:"name"`
	Overall tally.Record `json:"overall"`
	AsBlack tally.Record `json:"as_black"`
	AsWhite tally.Record `json:"as_white"`
}

// Ending is how often games ended in one way.
type Ending struct {
	Ending game.Ending    `json:"ending"`
	Share  tally.Estimate `json:"share"`
	text   string
}

// Lengths is in plies, the opening included.
type Lengths struct {
	Mean   tally.Estimate `json:"mean"`
	Median int            `json:"median"`
	Games  Histogram      `json:"games_by_plies"`
}

// Histogram counts games by result, at the index of some whole number.
type Histogram struct {
	Black []int `json:"black"`
	White []int `json:"white"`
	Draw  []int `json:"draw"`
}

func (h *Histogram) add(result game.Result, at int) {
	for len(h.Draw) <= at {
		h.Black, h.White, h.Draw = append(h.Black, 0), append(h.White, 0), append(h.Draw, 0)
	}
	[...][]int{game.BlackWins: h.Black, game.WhiteWins: h.White, game.Draw: h.Draw}[result][at]++
}

// quantile returns the least index that this share of the games do not exceed.
func quantile(share float64, counts ...[]int) int {
	total, seen := 0, 0
	for _, column := range counts {
		total += sum(column)
	}
	for at := range counts[0] {
		for _, column := range counts {
			seen += column[at]
		}
		if float64(seen) >= share*float64(total) {
			return at
		}
	}
	return 0
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// mostPlayers bounds the memory spent on names. Later ones share a row.
const (
	mostPlayers = 2000
	otherName   = "(all others)"
)

// Collector builds a Summary from a stream of pairs.
type Collector struct {
	summary Summary
	black   tally.Outcomes
	players map[string]*playerOutcomes
	length  tally.Mean
	endings map[game.Ending]*tally.Mean
	quiet   quietCollector
	given   givenCollector
}

type playerOutcomes struct {
	overall tally.Outcomes
	as      [2]tally.Outcomes
}

// NewCollector returns a collector for games under these rules.
func NewCollector(rules game.Rules) *Collector {
	c := &Collector{
		summary: Summary{QuietLimit: rules.Limit()},
		players: map[string]*playerOutcomes{}, endings: map[game.Ending]*tally.Mean{},
		given: givenCollector{openings: map[game.Position]bool{}},
		quiet: quietCollector{reached: make([]tally.Mean, rules.Limit()), winsCut: make([]tally.Mean, rules.Limit())},
	}
	for _, e := range endingTexts {
		c.endings[e.ending] = &tally.Mean{}
	}
	return c
}

// Add counts a pair.
func (c *Collector) Add(pair tally.Pair) {
	c.summary.Games += len(pair.Games)
	c.summary.Distinct += pair.Fresh
	for _, g := range pair.Games {
		c.given.add(g)
		if g.Result == game.Unfinished {
			c.summary.Unfinished++
		} else {
			c.addFinished(pair.Unit, g)
		}
	}
}

func (c *Collector) addFinished(u tally.Unit, g *datasets.Game) {
	if g.Forfeited() {
		c.summary.Forfeits++
	}
	c.black.Add(u, g.Result.Score(game.Black))
	for _, side := range [...]game.Side{game.Black, game.White} {
		player := c.player(g.Player(side))
		player.overall.Add(u, g.Result.Score(side))
		player.as[side].Add(u, g.Result.Score(side))
	}
	c.length.Add(u, float64(len(g.Moves)))
	c.summary.Lengths.Games.add(g.Result, len(g.Moves))
	own := cmp.Or(c.endings[g.Ending], c.endings[otherEnding])
	for _, share := range c.endings {
		share.Count(u, share == own)
	}
	c.quiet.add(u, g)
}

func (c *Collector) player(name string) *playerOutcomes {
	if known := c.players[name]; known != nil {
		return known
	}
	if len(c.players) >= mostPlayers && name != otherName {
		return c.player(otherName)
	}
	c.players[name] = &playerOutcomes{}
	return c.players[name]
}

// Summary returns the figures so far.
func (c *Collector) Summary() Summary {
	s := c.summary
	s.Black, s.Quiet, s.Given = c.black.Record(), c.quiet.result(), c.given.result()
	games := s.Lengths.Games
	s.Lengths.Mean, s.Lengths.Median = c.length.Average(), quantile(0.5, games.Black, games.White, games.Draw)
	for name, p := range c.players {
		s.Players = append(s.Players, Player{name, p.overall.Record(), p.as[game.Black].Record(), p.as[game.White].Record()})
	}
	slices.SortFunc(s.Players, func(a, b Player) int {
		return cmp.Or(b.Overall.Score.N-a.Overall.Score.N, cmp.Compare(a.Name, b.Name))
	})
	for i, e := range endingTexts {
		if share := c.endings[e.ending].Share(); share.Value > 0 || i < boardEndings {
			s.Endings = append(s.Endings, Ending{e.ending, share, e.text})
		}
	}
	return s
}

const otherEnding game.Ending = "other"

// boardEndings is the number of endingTexts that are shown even if they never occur.
const boardEndings = 3

var endingTexts = []struct {
	ending game.Ending
	text   string
}{
	{game.NoPieces, "All pieces taken"},
	{game.Blocked, "No legal move"},
	{game.QuietLimit, "Draw by the quiet limit"},
	{datasets.Agreement, "Draw by agreement"},
	{datasets.Resignation, "Resignation"},
	{datasets.Adjudication, "Adjudication"},
	{datasets.OutOfTime, "Out of time"},
	{datasets.IllegalMove, "Illegal move"},
	{datasets.Crash, "Engine crashed"},
	{datasets.Hang, "Engine hung"},
	{datasets.Flood, "Engine flooded its output"},
	{otherEnding, "Other or not recorded"},
}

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
