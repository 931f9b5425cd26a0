package stats

import (
	"slices"

	"alquerque/game"
)

// Crosstable gathers the results among any number of players. The zero value is
// empty and ready to use.
type Crosstable struct {
	players []string
	numbers map[string]int
	// samples holds each kind of meeting that occurred, at its place in index.
	samples []observation
	index   map[meeting]int
	// clusters lists the samples of each opening, at its place in openings.
	clusters [][]int32
	openings map[OpeningKey]int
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

// AddPairFrom counts two games from an opening, which these or other players may play
// again: all its games together are one independent sample. Player a had Black in the
// first game, and b in the second. For a game without a partner, second is Unfinished.
func (c *Crosstable) AddPairFrom(opening OpeningKey, a, b string, first, second game.Result) {
	at := c.add(a, b, first, second)
	cluster, ok := c.openings[opening]
	if !ok {
		cluster, c.clusters = len(c.clusters), append(c.clusters, nil)
		c.openings[opening] = cluster
	}
	c.clusters[cluster] = append(c.clusters[cluster], int32(at))
}

func (c *Crosstable) add(a, b string, first, second game.Result) (sample int) {
	if c.index == nil {
		c.numbers, c.index, c.openings, c.results = map[string]int{}, map[meeting]int{}, map[OpeningKey]int{}, map[[2]int]Games{}
	}
	m := meeting{[2]int{c.enrol(a), c.enrol(b)}, first, second}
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
	return at
}

func (c *Crosstable) enrol(name string) int {
	if _, ok := c.numbers[name]; !ok {
		c.numbers[name], c.players = len(c.players), append(c.players, name)
	}
	return c.numbers[name]
}

// Against returns a player's losses, draws and wins against one opponent.
func (c *Crosstable) Against(player, opponent string) Games {
	return c.results[[2]int{slices.Index(c.players, player), slices.Index(c.players, opponent)}]
}

// evidence returns what each player's results are worth, by the rule for a match.
func (c *Crosstable) evidence() []evidence {
	all, uniform := make([]evidence, len(c.players)), make([]Pairs, len(c.players))
	cells := map[int]int{} // by player, the result of all its meetings in a cluster
	for _, cluster := range c.clusters {
		clear(cells)
		for _, at := range cluster {
			for player, cell := range c.samples[at].cells {
				if earlier, seen := cells[player]; seen && earlier != cell {
					cell = mixed
				}
				cells[player] = cell
			}
		}
		for player, cell := range cells {
			all[player].samples++
			if cell != mixed {
				uniform[player][cell]++
			}
		}
	}
	for i := range all {
		all[i].unit, all[i].unusual = "opening", all[i].samples-slices.Max(uniform[i][:])
	}
	return all
}

// cells yields the two players, each with its result as an index of [Pairs].
func (o observation) cells(yield func(player, cell int) bool) {
	if len(o.games) == 0 {
		return
	}
	first, cell := o.games[0], int(4*o.games[0].score)
	if len(o.games) == 2 {
		cell = int(2 * (first.score + 1 - o.games[1].score))
	}
	_ = yield(first.black, cell) && yield(first.white, 4-cell)
}

func (c *Crosstable) record(player, opponent int, points float64) {
	games := c.results[[2]int{player, opponent}]
	games.Add(points)
	c.results[[2]int{player, opponent}] = games
}
