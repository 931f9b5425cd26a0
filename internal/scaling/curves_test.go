package scaling

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/stats"
)

// simulate plays neighbours among bots whose true Elo is a function of the doublings of their
// time. The second bot's budgets cost half as much again, so its curve must be read between points.
func simulate(t *testing.T, seed uint64, pairs int, truths ...func(doublings float64) float64) *Result {
	const budgets = 6
	r, dice, table := &Result{}, rand.New(rand.NewPCG(seed, 1)), &stats.Crosstable{}
	var ladder [][]Point
	for i, truth := range truths {
		ladder = append(ladder, nil)
		for j := range budgets {
			ms := math.Pow(3, float64(j)) * (1 + float64(i)/2)
			ladder[i] = append(ladder[i], Point{Bot: fmt.Sprint(i), Player: fmt.Sprint(i, j), Cost: Cost{Milliseconds: ms}, Elo: truth(math.Log2(ms))})
		}
	}
	player := func(place int) Point { return ladder[place%len(truths)][place/len(truths)] }
	play := func(black, white Point) game.Result {
		if dice.Float64() < 1/(1+math.Pow(10, (white.Elo-black.Elo)/400)) {
			return game.BlackWins
		}
		return game.WhiteWins
	}
	for opening := range pairs {
		for i := range budgets * len(truths) {
			for j := i + 1; j <= i+2 && j < budgets*len(truths); j++ {
				a, b := player(i), player(j)
				table.AddPairFrom(stats.OpeningKey(opening+1), a.Player, b.Player, play(a, b), play(b, a))
			}
		}
	}
	ratings, err := table.Rate("")
	testkit.Check(t, err)
	for _, curve := range ladder {
		for _, p := range curve {
			p.Elo = ratingOf(ratings, p.Player).Elo
			r.Points = append(r.Points, p)
		}
	}
	testkit.Check(t, r.readCurves(table))
	return r
}

func TestCurvesThatCrossAreReadRightly(t *testing.T) {
	levelsOff := func(doublings float64) float64 { return 100 + 50*min(doublings, math.Log2(9)) }
	steady := func(doublings float64) float64 { return 50 * doublings }
	r := simulate(t, 1, 1000, levelsOff, steady)
	leads := r.Comparisons[0].Leads
	if first, last := leads[0], leads[len(leads)-1]; first.Sign() != 1 || last.Sign() != -1 || math.Abs(first.TimeRatio-4) > 1 || last.TimeRatio != 0 {
		t.Errorf("the first bot should lead by 100 Elo or two doublings, and end behind for good: %+v", leads)
	}
	if got := r.Returns[0]; got.Enough.Milliseconds != 9 || math.Abs(got.Rest.Elo) > got.Rest.Error {
		t.Errorf("the first bot gains nothing past 9 ms: %+v", got)
	}
	if got := r.Returns[1]; got.Enough.Player != "1 5" || math.Abs(got.Cheap.Elo-50) > 6 || math.Abs(got.Dear.Elo-50) > 6 {
		t.Errorf("the second bot gains 50 Elo from every doubling: %+v", got)
	}
	if len(r.Warnings) > 0 {
		t.Errorf("warnings: %q", r.Warnings)
	}
}

func TestEqualCurvesGiveNoWinnerAndHonestMargins(t *testing.T) {
	const runs = 40
	truth := func(doublings float64) float64 { return 60 * doublings }
	var winners, leads, missed int
	for seed := range uint64(runs) {
		for _, lead := range simulate(t, seed, 60, truth, truth).Comparisons[0].Leads {
			if leads++; math.Abs(lead.Elo) > lead.Error {
				missed++
			}
			winners += lead.Sign() * lead.Sign()
		}
	}
	if share := float64(missed) / float64(leads); winners > 2 || share < 0.01 || share > 0.1 {
		t.Errorf("of %d leads, %d name a winner, and %d margins miss the truth", leads, winners, missed)
	}
}
