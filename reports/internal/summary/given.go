package summary

import (
	"alquerque/datasets"
	"alquerque/game"
)

// Given is about the games that the players did not play from the start position.
type Given struct {
	Games int `json:"games"`
	// MedianPlies is the length of their openings. One that is only a position has none.
	MedianPlies int `json:"median_plies"`
	// Openings counts the different ones. It is zero if there are too many to count.
	Openings int `json:"openings,omitempty"`
}

const mostOpenings = 20_000

type givenCollector struct {
	games    int
	byPlies  []int
	openings map[game.Position]bool
}

func (c *givenCollector) add(g *datasets.Game) {
	if g.OpeningPlies == 0 && g.Start == g.Start.Rules().Start() {
		return
	}
	c.games++
	c.byPlies = append(c.byPlies, make([]int, max(0, g.OpeningPlies+1-len(c.byPlies)))...)
	c.byPlies[g.OpeningPlies]++
	if len(c.openings) < mostOpenings {
		c.openings[g.After(g.OpeningPlies)] = true
	}
}

func (c *givenCollector) result() Given {
	return Given{c.games, quantile(0.5, c.byPlies), len(c.openings) % mostOpenings}
}
