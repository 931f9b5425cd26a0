package stats

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

var rounds = flag.Int("rounds", 1, "how many times the usual number of rating lists to simulate")

// league is a table of players whose true ratings are known. A player's name is its number.
type league struct {
	Crosstable
	truth  []float64
	source *rng.Source
}

func newLeague(source *rng.Source, players int, span float64) *league {
	l := &league{source: source}
	for i := range players {
		l.truth = append(l.truth, span*float64(i)/float64(players))
	}
	return l
}

func (l *league) play(black, white int) game.Result {
	return playRated(l.source, l.truth[black]-l.truth[white]+30)
}

// club gives each player about so many single games, against those up to reach places away.
func club(players, games, reach int, span float64) func(*rng.Source) *league {
	return func(source *rng.Source) *league {
		l := newLeague(source, players, span)
		for n := range players * games / 2 {
			a, b := n%players, -1
			for b < 0 || b >= players || b == a {
				b = a - reach + source.IntN(2*reach+1)
			}
			if source.IntN(2) == 0 {
				a, b = b, a
			}
			l.AddPairFrom(OpeningKey(n), strconv.Itoa(a), strconv.Itoa(b), l.play(a, b), game.Unfinished)
		}
		return l
	}
}

// book has 40 openings. The pairings play each so many times, and mostly as they did before.
func book(players int, departs float64, times func(a, b, opening int) int) func(*rng.Source) *league {
	return func(source *rng.Source) *league {
		l := newLeague(source, players, 100)
		for a := range players {
			for b := range a {
				for opening := range 40 {
					usual := [2]game.Result{l.play(a, b), l.play(b, a)}
					for range times(a, b, opening) {
						pair := usual
						if source.Float64() < departs {
							pair = [2]game.Result{l.play(a, b), l.play(b, a)}
						}
						l.AddPairFrom(OpeningKey(opening), strconv.Itoa(a), strconv.Itoa(b), pair[0], pair[1])
					}
				}
			}
		}
		return l
	}
}

func favourites(n int) func(_, _, opening int) int {
	return func(_, _, opening int) int { return 1 + int(count(opening < n))*120/n }
}

func zipf(_, _, opening int) int { return 60 / (opening + 1) }

// middleLink is a chain of three matches, of which the second has favourite openings.
func middleLink(a, b, opening int) int {
	if a == 2 && b == 1 {
		return favourites(4)(a, b, opening)
	}
	return int(count(a == b+1))
}

func TestRatingsCoverInEveryKindOfTable(t *testing.T) {
	for _, c := range []struct {
		name, anchor string
		runs         int
		league       func(*rng.Source) *league
	}{
		{"a club", "", 30, club(40, 36, 40, 400)},
		{"a club with few games", "", 30, club(40, 16, 40, 400)},
		{"a club with an anchor", "20", 60, club(30, 50, 30, 400)},
		{"a large club", "", 2, club(600, 36, 600, 600)},
		{"paired by rating", "", 8, club(200, 40, 12, 1000)},
		{"three favourite openings", "0", 300, book(2, 0, favourites(3))},
		{"three favourites, loosely played", "0", 200, book(3, 0.5, favourites(3))},
		{"eight favourite openings", "", 150, book(4, 0.2, favourites(8))},
		{"openings by Zipf's law", "0", 200, book(3, 0.2, zipf)},
		{"favourites in the middle of a chain", "0", 200, book(4, 0.2, middleLink)},
	} {
		if testing.Short() && c.runs > 100 {
			continue
		}
		var coverage testkit.Coverage
		var widths, squares, players float64
		source := rng.Source(1)
		for range c.runs * *rounds {
			l := c.league(&source)
			ratings, err := l.Rate(c.anchor)
			testkit.Check(t, err)
			offset := 0.0 // of the ratings from the truth
			misses := make([]float64, len(ratings.Players))
			for i, r := range ratings.Players {
				number, _ := strconv.Atoi(r.Name)
				misses[i] = r.Elo - l.truth[number]
				offset += misses[i] * (count(r.Name == c.anchor) + count(c.anchor == "")/float64(len(misses)))
			}
			for i, r := range ratings.Players {
				if players += count(r.Name != c.anchor); r.Name != c.anchor && r.Caveat == "" {
					coverage.Add(math.Abs(misses[i]-offset) <= r.EloError)
					widths, squares = widths+r.EloError, squares+(misses[i]-offset)*(misses[i]-offset)
				}
			}
		}
		coverage.Check(t, fmt.Sprintf("%s (%.0f%% given, ±%.0f for errors of %.0f)", c.name, 100*coverage.All/players, widths/coverage.All, math.Sqrt(squares/coverage.All)))
	}
}

func TestOneOrTwoFavouriteOpeningsGiveNoInterval(t *testing.T) {
	for n := 1; n <= 2; n++ {
		ratings, err := book(2, 0.2, favourites(n))(new(rng.Source(1))).Rate("")
		if err != nil || !strings.Contains(ratings.Players[0].Caveat, "over a third") || ratings.Players[0].LOSNext != nil {
			t.Errorf("%d favourites: %+v, %v", n, ratings, err)
		}
	}
}

func TestOnePlayerWithoutAPointTakesNobodysInterval(t *testing.T) {
	l := club(10, 100, 10, 100)(new(rng.Source(1)))
	l.addFresh("novice", "3", game.WhiteWins, game.Unfinished)
	ratings, err := l.Rate("")
	testkit.Check(t, err)
	sum := 0.0
	for _, r := range ratings.Players {
		if novice := r.Name == "novice"; (r.Caveat != "") != novice || (r.Remark != "") != novice {
			t.Errorf("got %+v", r)
		} else if !novice {
			sum += r.Elo
		}
	}
	if math.Abs(sum) > 1e-6 {
		t.Errorf("the others' ratings add up to %v", sum)
	}
}

// The games within each club say nothing of the gap between them, however many they are.
func TestClubsThatMetTwiceAreLooselyTied(t *testing.T) {
	for _, players := range []int{20, 100} { // exact, and drawn
		l := newLeague(new(rng.Source(1)), 2*players, 0)
		for n := range 80 * players {
			a := n % players
			a, b := a+n/players%2*players, (a+1+l.source.IntN(players-1))%players+n/players%2*players
			l.addFresh(strconv.Itoa(a), strconv.Itoa(b), l.play(a, b), game.Unfinished)
		}
		l.addFresh("0", strconv.Itoa(players), game.Draw, game.Draw)
		ratings, err := l.Rate("1")
		testkit.Check(t, err)
		for _, r := range ratings.Players {
			if number, _ := strconv.Atoi(r.Name); (r.EloError > 250) != (number >= players) {
				t.Errorf("%d players a club: %+v", players, r)
			}
		}
	}
}

func TestRatingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := club(10, 10, 10, 100)(new(rng.Source(1))).RateGroups(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRate(b *testing.B) {
	for _, size := range [][2]int{{200, 200}, {2000, 2000}, {50_000, 50_000}, {50_000, 3000}, {50_000, 20}} {
		b.Run(fmt.Sprintf("%d players who meet those within %d places", size[0], size[1]), func(b *testing.B) {
			l := club(size[0], 30, size[1], 800)(new(rng.Source(1)))
			for b.Loop() {
				_, err := l.RateGroups(b.Context(), "")
				testkit.Check(b, err)
			}
		})
	}
}
