package stats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/clustered"
)

// Ratings places players on one Elo scale.
type Ratings struct {
	// Players is in order of strength, the best first, and one Group after another.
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
	// Caveat, if not empty, says why EloError cannot be trusted. Show it in its place.
	Caveat string `json:"caveat,omitempty"`
	// LOSNext is the chance that the player is stronger than the next in the list.
	// It is nil for the last, and where the games cannot support a figure.
	LOSNext *float64 `json:"los_next,omitempty"`
	// Group is zero unless the players fall into groups that no game links. Those
	// are numbered from 1, and their ratings cannot be compared.
	Group int `json:"group,omitempty"`
}

// The fit's time grows with the cube of the number of players.
const maxRatedPlayers = 2000

// Rate returns the maximum-likelihood ratings under the Bradley-Terry model
// with a colour advantage, a draw counting as half a win. The intervals come
// from the sandwich estimator, so they narrow with draws and respect pairs and
// openings. Players who took every point from the rest, or none, would be
// infinitely far away; they are given one virtual draw, a remark and a caveat.
// It is an error if no chain of games links two players.
func (c *Crosstable) Rate(anchor string) (Ratings, error) {
	ratings, err := c.RateGroups(anchor)
	if apart := slices.IndexFunc(ratings.Players, func(r Rating) bool { return r.Group > 1 }); apart >= 0 {
		return Ratings{}, fmt.Errorf("no chain of games links %s with %s, so they cannot be rated together",
			ratings.Players[0].Name, ratings.Players[apart].Name)
	}
	return ratings, err
}

// RateGroups is like Rate, but gives players that no chain of games links a
// [Rating.Group] of their own. The anchor's group is the first, and each other is
// measured from its own mean.
func (c *Crosstable) RateGroups(anchor string) (Ratings, error) {
	n, zero := len(c.players), slices.Index(c.players, anchor)
	switch {
	case n < 2:
		return Ratings{}, errors.New("ratings need games between at least two players")
	case n > maxRatedPlayers:
		return Ratings{}, fmt.Errorf("there are %d players, and at most %d can be rated together", n, maxRatedPlayers)
	case anchor == "":
		zero = -1
	case zero < 0:
		return Ratings{}, fmt.Errorf("the anchor %q has no games (players: %.1000s)", anchor, strings.Join(c.players, "; "))
	}
	f := ratingFit{table: c, links: newLinks(n, c.results), evidence: c.evidence(), anchor: zero}
	groups := f.groups(zero)
	model := ratingModel{players: n, samples: slices.Concat(c.samples, f.virtualDraws(len(groups))), clusters: c.clusters}
	for _, group := range groups {
		model.pinned = append(model.pinned, group[0])
	}
	var err error
	if f.values, f.covariance, err = model.fit(); err != nil {
		return Ratings{}, err
	}
	ratings := Ratings{Anchor: anchor, BlackAdvantage: eloPerLogit * f.values.AtVec(n)}
	ratings.BlackAdvantageError = halfWidth(f.covariance.At(n, n), slices.MaxFunc(f.evidence, bySamples).samples)
	for number, group := range groups {
		for _, rating := range f.rateGroup(group) {
			if len(groups) > 1 {
				rating.Group = number + 1
			}
			ratings.Players = append(ratings.Players, rating)
		}
	}
	return ratings, nil
}

func bySamples(a, b evidence) int { return cmp.Compare(a.samples, b.samples) }

// halfWidth turns a variance in log odds, estimated from so many samples, into Elo.
func halfWidth(variance float64, samples int64) float64 {
	n := float64(max(samples, enoughSamples)) // below that, there is a caveat instead
	return eloPerLogit * clustered.Z95 * studentWidening(n-1) * math.Sqrt(max(0, variance)*n/(n-1))
}

// ratingFit is a fitted model, with what is needed to judge its figures.
type ratingFit struct {
	links
	table      *Crosstable
	evidence   []evidence
	anchor     int
	values     *mat.VecDense
	covariance *mat.Dense
}

func (f ratingFit) rateGroup(group []int) []Rating {
	slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(f.values.AtVec(b), f.values.AtVec(a)) })
	origin := group
	if slices.Contains(group, f.anchor) {
		origin = []int{f.anchor}
	}
	weights := mat.NewVecDense(f.values.Len(), nil)
	for _, i := range origin {
		weights.SetVec(i, 1/float64(len(origin)))
	}
	var withOrigin mat.VecDense
	withOrigin.MulVec(f.covariance, weights)

	ratings := make([]Rating, len(group))
	for place, i := range group {
		r, samples := &ratings[place], f.evidence[i].samples
		if len(origin) == 1 {
			samples = min(samples, f.evidence[origin[0]].samples)
		}
		r.Name, r.Elo = f.table.players[i], eloPerLogit*(f.values.AtVec(i)-mat.Dot(weights, f.values))
		r.EloError = halfWidth(f.covariance.At(i, i)-2*withOrigin.AtVec(i)+mat.Dot(weights, &withOrigin), samples)
		for _, j := range group {
			for cell, games := range f.results[[2]int{i, j}] {
				r.Games[cell] += games
			}
		}
		r.Remark, r.Caveat = f.remark(i, group, r.Games), f.caveat(i, origin)
		if place+1 < len(group) {
			r.LOSNext = f.superiority(i, group[place+1])
		}
	}
	return ratings
}

// caveat says why a player's distance from the mean of origin has no interval.
func (f ratingFit) caveat(player int, origin []int) string {
	unbounded := slices.ContainsFunc(origin, func(other int) bool { return !f.bounded(player, other) })
	switch own := f.evidence[player].caveat(); {
	case player == f.anchor:
		return ""
	case unbounded && len(origin) == 1:
		return "no interval, because all points between it and the anchor went one way, directly or through others"
	case unbounded:
		return "no interval, because some players took all points from others, which leaves the mean unknown (an anchor may help)"
	case own == "" && len(origin) == 1 && f.evidence[origin[0]].caveat() != "":
		return "too little data for an interval: the anchor's games are too few or too alike"
	default:
		return own
	}
}

// superiority returns the chance that a is stronger than b, if the games can tell.
func (f ratingFit) superiority(a, b int) *float64 {
	if !f.bounded(a, b) || f.evidence[a].caveat() != "" || f.evidence[b].caveat() != "" {
		return nil
	}
	variance := f.covariance.At(a, a) - 2*f.covariance.At(a, b) + f.covariance.At(b, b)
	standardError := halfWidth(variance, min(f.evidence[a].samples, f.evidence[b].samples)) / clustered.Z95
	return new(distuv.UnitNormal.CDF(eloPerLogit * (f.values.AtVec(a) - f.values.AtVec(b)) / standardError))
}
