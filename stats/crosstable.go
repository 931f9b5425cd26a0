package stats

import (
	"slices"

	"alquerque/game"
)

// Crosstable gathers the results among any number of players. The zero value is
// empty and ready to use.
type Crosstable struct {
	players []string
	// samples are independent of each other; the games within one are not.
	samples []observation
	index   map[meeting]int
	// results holds the games of each player against each other that it met.
	results map[[2]int]Games
}

// meeting is a kind of result: the first player had Black in the first game and,
// unless second is Unfinished, White in a second game from the same opening.
type meeting struct {
	players       [2]int
	first, second game.Result
}

// games returns those of the meeting's games that were finished.
func (m meeting) games() (games []outcome) {
	for i, result := range [...]game.Result{m.first, m.second} {
		if result != game.Unfinished {
			games = append(games, outcome{black: m.players[i], white: m.players[1-i], colour: 1, score: result.Score(game.Black)})
		}
	}
	return games
}

// AddGame counts a game that has no partner.
func (c *Crosstable) AddGame(black, white string, result game.Result) {
	c.AddPair(black, white, result, game.Unfinished)
}

// AddPair counts two games from one opening. Player a had Black in the first,
// and b in the second.
func (c *Crosstable) AddPair(a, b string, first, second game.Result) {
	m := meeting{[2]int{c.enrol(a), c.enrol(b)}, first, second}
	if c.index == nil {
		c.index, c.results = map[meeting]int{}, map[[2]int]Games{}
	}
	at, ok := c.index[m]
	if !ok {
		at = len(c.samples)
		c.index[m], c.samples = at, append(c.samples, observation{games: m.games()})
	}
	c.samples[at].weight++
	for _, g := range c.samples[at].games {
		c.record(g.black, g.white, g.score)
		c.record(g.white, g.black, 1-g.score)
	}
}

func (c *Crosstable) enrol(name string) int {
	if !slices.Contains(c.players, name) {
		c.players = append(c.players, name)
	}
	return slices.Index(c.players, name)
}

// Against returns a player's losses, draws and wins against one opponent.
func (c *Crosstable) Against(player, opponent string) Games {
	return c.results[[2]int{slices.Index(c.players, player), slices.Index(c.players, opponent)}]
}

func (c *Crosstable) record(player, opponent int, points float64) {
	games := c.results[[2]int{player, opponent}]
	games.Add(points)
	c.results[[2]int{player, opponent}] = games
}

// Score returns the share of the points, or one half if there are no games.
func (g Games) Score() float64 {
	if g.Total() == 0 {
		return 0.5
	}
	return (float64(g[1])/2 + float64(g[2])) / float64(g.Total())
}
