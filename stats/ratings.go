package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/clustered"
	"alquerque/internal/regression"
)

// Ratings places players on one Elo scale.
type Ratings struct {
	// Players is in order of strength, the best first, and one Group after another.
	Players []Rating `json:"players"`
	// Anchor is the player rated zero. If it is empty, the mean rating is zero. Where
	// some players took all points from the majority, or none, that is the majority's mean.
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

// With 30 games each, so many players would take some gigabytes.
const maxRatedPlayers = 1_000_000

// Rate returns the maximum-likelihood ratings under the Bradley-Terry model
// with a colour advantage, a draw counting as half a win. The intervals come
// from the sandwich estimator, so they narrow with draws and respect pairs and
// openings. Players who took every point from the rest, or none, would be
// infinitely far away; they are given one virtual draw, a remark and a caveat.
// It is an error if no chain of games links two players. Time and memory grow
// about as the games do.
func (c *Crosstable) Rate(anchor string) (Ratings, error) {
	ratings, err := c.RateGroups(context.Background(), anchor)
	if apart := slices.IndexFunc(ratings.Players, func(r Rating) bool { return r.Group > 1 }); apart >= 0 {
		return Ratings{}, fmt.Errorf("no chain of games links %s with %s, so they cannot be rated together",
			ratings.Players[0].Name, ratings.Players[apart].Name)
	}
	return ratings, err
}

// RateGroups is like Rate, but gives players that no chain of games links a
// [Rating.Group] of their own. The anchor's group is the first, and each other is
// measured from its own mean.
func (c *Crosstable) RateGroups(ctx context.Context, anchor string) (Ratings, error) {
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
	openings := c.byOpening()
	f := ratingFit{names: c.players, links: newLinks(n, c.seatings, zero), records: c.records(), evidence: c.evidence(openings), anchor: zero}
	model := newRatingModel(c, f.links)
	h, err := model.fit(ctx)
	if err != nil {
		return Ratings{}, err
	}
	f.values = model.values
	if f.errors, err = (ratingNoise{ratingModel: model, openings: openings, records: f.records}).errors(ctx, h); err != nil {
		return Ratings{}, err
	}
	ratings := Ratings{Anchor: anchor, BlackAdvantage: eloPerLogit * f.values[n], BlackAdvantageError: f.halfWidth(n)}
	for number, group := range f.groups {
		for _, rating := range f.rateGroup(group) {
			if len(f.groups) > 1 {
				rating.Group = number + 1
			}
			ratings.Players = append(ratings.Players, rating)
		}
	}
	return ratings, nil
}

// ratingFit is a fitted model, with what is needed to judge its figures.
type ratingFit struct {
	links
	names    []string
	records  []Games
	evidence []evidence
	anchor   int
	values   []float64
	errors   *regression.Root
}

// halfWidth returns that of a parameter's interval, in Elo.
func (f ratingFit) halfWidth(i int) float64 {
	return eloPerLogit * clustered.Z95 * math.Sqrt(f.errors.Variance(i))
}

func (f ratingFit) rateGroup(group []int) []Rating {
	// Equal records differ by rounding errors, which must not decide the order.
	strength := func(i int) float64 { return math.Round(1e7 * (f.values[i] - f.values[group[0]])) }
	ranked := slices.SortedStableFunc(slices.Values(group), func(a, b int) int { return cmp.Compare(strength(b), strength(a)) })
	majority := f.majority(group)
	origin, unbounded := majority, "no interval, because all points between it and the majority went one way; it is left out of the mean"
	if slices.Contains(group, f.anchor) {
		origin, unbounded = []int{f.anchor}, "no interval, because all points between it and the anchor went one way, directly or through others"
	} else if majority == nil {
		origin, unbounded = group, "no interval, because some players took all points from others, which leaves the mean unknown (an anchor may help)"
	}
	f.errors.MeasureFrom(origin, group)
	zero, known := 0.0, true
	for _, i := range origin {
		zero, known = zero+f.values[i]/float64(len(origin)), known && f.bounded(i, origin[0])
	}
	ratings := make([]Rating, len(group))
	for place, i := range ranked {
		r := &ratings[place]
		*r = Rating{Name: f.names[i], Elo: eloPerLogit * (f.values[i] - zero), EloError: f.halfWidth(i), Games: f.records[i]}
		r.Remark, r.Caveat = f.remark(i, majority, r.Games), f.evidence[i].caveat()
		switch {
		case i == f.anchor:
			r.Caveat = ""
		case !known || !f.bounded(i, origin[0]):
			r.Caveat = unbounded
		case r.Caveat == "" && len(origin) == 1 && f.evidence[origin[0]].caveat() != "":
			r.Caveat = "too little data for an interval: the anchor's games are too few or too alike"
		}
		if place+1 < len(ranked) {
			r.LOSNext = f.superiority(i, ranked[place+1])
		}
	}
	return ratings
}

// superiority returns the chance that a is stronger than b, if the games can tell.
func (f ratingFit) superiority(a, b int) *float64 {
	if !f.bounded(a, b) || f.evidence[a].caveat() != "" || f.evidence[b].caveat() != "" {
		return nil
	}
	variance := f.errors.VarianceOfSum(regression.Entry{Column: a, Value: 1}, regression.Entry{Column: b, Value: -1})
	return new(distuv.UnitNormal.CDF((f.values[a] - f.values[b]) / math.Sqrt(variance)))
}
