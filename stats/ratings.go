package stats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Ratings places players on one Elo scale.
type Ratings struct {
	// Players is in order of strength, the best first.
	Players []Rating `json:"players"`
	// Anchor is the player rated zero. If it is empty, the mean rating is zero.
	Anchor string `json:"anchor,omitempty"`
	// BlackAdvantage is what playing Black is worth, in Elo.
	BlackAdvantage      float64 `json:"black_advantage"`
	BlackAdvantageError float64 `json:"black_advantage_err95"`
}

// Rating is one player's place in Ratings.
type Rating struct {
	Name string  `json:"name"`
	Elo  float64 `json:"elo"`
	// EloError is half the width of the interval, against the anchor or the mean.
	EloError float64 `json:"elo_err95"`
	Games    Games   `json:"losses_draws_wins"`
	// Remark points out a record that makes the rating less sure than it looks.
	Remark string `json:"remark,omitempty"`
}

// Rate returns the maximum-likelihood ratings under the Bradley-Terry model
// with a colour advantage, a draw counting as half a win. The intervals come
// from the sandwich estimator, so they narrow with draws and respect pairs.
// Players who took every point from the rest, or none, would be infinitely far
// away; they are given one virtual draw and a remark.
func (c *Crosstable) Rate(anchor string) (Ratings, error) {
	n, zero := len(c.players), slices.Index(c.players, anchor)
	switch {
	case n < 2:
		return Ratings{}, errors.New("ratings need games between at least two players")
	case anchor != "" && zero < 0:
		return Ratings{}, fmt.Errorf("the anchor %q has no games (players: %s)", anchor, strings.Join(c.players, ", "))
	}
	results := c.results
	met := reach(n, func(i, j int) bool { return results[[2]int{i, j}].Total() > 0 })
	if apart := slices.Index(met[0], false); apart >= 0 {
		return Ratings{}, fmt.Errorf("no chain of games links %s with %s, so they cannot be rated together", c.players[0], c.players[apart])
	}
	scored := reach(n, func(i, j int) bool { g := results[[2]int{i, j}]; return g.Total() > g[0] })
	model := ratingModel{players: n, samples: slices.Concat(c.samples, virtualDraws(results, scored))}
	fitted, covariance, err := model.fit()
	if err != nil {
		return Ratings{}, err
	}
	measure := func(contrast *mat.VecDense) (elo, halfWidth float64) {
		return eloPerLogit * mat.Dot(contrast, fitted), eloPerLogit * z95 * math.Sqrt(max(0, mat.Inner(contrast, covariance, contrast)))
	}

	ratings := Ratings{Anchor: anchor}
	colour := mat.NewVecDense(n+1, nil)
	colour.SetVec(n, 1)
	ratings.BlackAdvantage, ratings.BlackAdvantageError = measure(colour)
	for i, name := range c.players {
		rating := Rating{Name: name}
		rating.Elo, rating.EloError = measure(contrast(n, i, zero))
		for j := range n {
			for cell, games := range results[[2]int{i, j}] {
				rating.Games[cell] += games
			}
		}
		rating.Remark = remark(rating.Games, !slices.Contains(scored[i], false), !slices.ContainsFunc(scored, func(from []bool) bool { return !from[i] }))
		ratings.Players = append(ratings.Players, rating)
	}
	slices.SortStableFunc(ratings.Players, func(a, b Rating) int { return cmp.Compare(b.Elo, a.Elo) })
	return ratings, nil
}

// contrast picks a player's rating less the anchor's, or less the mean if anchor is negative.
func contrast(players, player, anchor int) *mat.VecDense {
	weights := make([]float64, players+1)
	if anchor >= 0 {
		weights[anchor] = -1
	} else {
		for i := range players {
			weights[i] = -1 / float64(players)
		}
	}
	weights[player]++
	return mat.NewVecDense(len(weights), weights)
}

// reach returns the transitive closure of a relation among n players.
func reach(n int, linked func(from, to int) bool) [][]bool {
	closure := make([][]bool, n)
	for i := range closure {
		closure[i] = make([]bool, n)
		for j := range n {
			closure[i][j] = i == j || linked(i, j)
		}
	}
	for via := range n {
		for i := range n {
			for j := range n {
				closure[i][j] = closure[i][j] || closure[i][via] && closure[via][j]
			}
		}
	}
	return closure
}

// remark describes a record. The player has a floor if it took points from
// everyone, directly or through others, and a ceiling if everyone did from it.
func remark(games Games, floor, ceiling bool) string {
	losses, draws, wins := games[0], games[1], games[2]
	switch {
	case losses+draws == 0:
		return "unbeaten, won every game, so the rating is only a lower bound"
	case wins+draws == 0:
		return "lost every game, so the rating is only an upper bound"
	case wins+losses == 0:
		return "unbeaten, drew every game"
	case losses == 0:
		return "unbeaten"
	case !floor && !ceiling:
		return "in a group that took all points or none from the others, so the gap is only a lower bound"
	}
	return ""
}

// virtualDraws ties together the groups of players between which all points
// went one way. Each gap gets about one draw, spread over the pairings across it.
func virtualDraws(results map[[2]int]Games, scored [][]bool) (draws []observation) {
	gaps := -1
	for i := range scored {
		leader := true
		for j := range scored {
			if j < i && scored[i][j] && scored[j][i] {
				leader = false
			}
			if results[[2]int{i, j}].Total() > 0 && !scored[j][i] {
				draws = append(draws, observation{games: []outcome{{i, j, 0, 0.5}}})
			}
		}
		if leader {
			gaps++
		}
	}
	for i := range draws {
		draws[i].weight = float64(gaps) / float64(len(draws))
	}
	return draws
}
