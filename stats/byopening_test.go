package stats

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/game"
	"alquerque/internal/clustered"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

// habits models bots that mostly repeat themselves: each opening has a usual result,
// and a pair departs from it with some chance. Both are drawn from truth, so that is
// the distribution of every pair, whatever the chance.
type habits struct {
	truth    distribution
	openings int
	departs  float64
}

func (p distribution) draw(source *rng.Source) (cell int) {
	for x := source.Float64() - p[0]; x > 0 && cell < len(p)-1; x -= p[cell] {
		cell++
	}
	return cell
}

// play goes round a new book until enough says so.
func (h habits) play(source *rng.Source, enough func(*PairsByOpening) bool) *PairsByOpening {
	var pairs PairsByOpening
	usual := make([]int, h.openings)
	for i := range usual {
		usual[i] = h.truth.draw(source)
	}
	for n := 0; n == 0 || !enough(&pairs); n++ {
		cell := usual[n%h.openings]
		if source.Float64() < h.departs {
			cell = h.truth.draw(source)
		}
		pairs.Add(OpeningKey(n%h.openings), float64(cell)/2)
	}
	return &pairs
}

func TestFreshOpeningsGiveTheFiguresOfPairs(t *testing.T) {
	source, test := rng.Source(1), SPRT{Elo1: 10}
	truth, _ := observe(Pairs{5, 20, 40, 25, 10})
	pairs := habits{truth, 200, 0}.play(&source, func(p *PairsByOpening) bool { return p.Total() == 200 })
	if pairs.Estimate() != pairs.pairs.Estimate() || test.LLR(pairs) != test.LLR(pairs.pairs) {
		t.Errorf("got %v, want %v", pairs.Estimate(), pairs.pairs.Estimate())
	}
}

func TestReusedBookIsUnbiasedAndCovers(t *testing.T) {
	const runs = 1000
	truth, _ := observe(Pairs{4, 24, 55, 15, 2})
	score, _ := truth.meanAndDeviation()
	for _, h := range []habits{{truth, 30, 0}, {truth, 30, 0.3}, {truth, 30, 1}, {truth, 400, 0.1}} {
		source := rng.Source(1)
		var sum, covered, naive, sure float64
		for range runs {
			pairs := h.play(&source, func(p *PairsByOpening) bool { return p.Total() == 620 })
			e, plain := pairs.Estimate(), pairs.pairs.Estimate()
			sum += e.Score
			covered += count(e.EloLow <= Elo(score) && Elo(score) <= e.EloHigh)
			naive += count(plain.EloLow <= Elo(score) && Elo(score) <= plain.EloHigh)
			sure += count((e.LOS < 0.025) != (e.EloHigh < 0))
		}
		t.Logf("%d openings, %v of pairs depart: %.1f Elo for %.1f, covered %.3f (with pairs as the samples, %.3f)",
			h.openings, h.departs, Elo(sum/runs), Elo(score), covered/runs, naive/runs)
		if math.Abs(Elo(sum/runs)-Elo(score)) > 2.5 || covered/runs < 0.93 || h.departs < 1 && covered/runs > 0.985 || sure > 0 {
			t.Errorf("the figures are off, or LOS and the interval disagreed (%v times)", sure)
		}
	}
}

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func TestErrorRatesWithAReusedBook(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates 1,600 tests")
	}
	const runs = 200
	shape, _ := observe(Pairs{2, 18, 60, 18, 2})
	test := SPRT{Elo1: 50, Model: Logistic}
	for _, h := range []habits{{openings: 10, departs: 0.5}, {openings: 30, departs: 0.1}, {openings: 30, departs: 0.7}, {openings: 15, departs: 1}} {
		source := rng.Source(1)
		for _, c := range []struct {
			elo   float64
			wrong Verdict
		}{{test.Elo0, Pass}, {test.Elo1, Fail}} {
			h.truth = shape.fitLogistic(c.elo)
			verdicts := map[Verdict]int{}
			for range runs {
				var verdict Verdict
				h.play(&source, func(p *PairsByOpening) bool {
					verdict, _ = test.Judge(p)
					return verdict != Undecided || p.Exhausted() || p.Total() == 400
				})
				verdicts[verdict]++
			}
			t.Logf("%d openings, %v of pairs depart, %v Elo: %v", h.openings, h.departs, c.elo, verdicts)
			if rate := float64(verdicts[c.wrong]) / runs; rate > 0.07 {
				t.Errorf("false %s rate %v, want at most about 0.05", c.wrong, rate)
			}
		}
	}
}

// One opening in sixteen always costs half a point, so many small books have none.
func TestRareBadOpeningsEarnNoPass(t *testing.T) {
	truth := distribution{0, 0.0625, 0.9375, 0, 0}
	score, _ := truth.meanAndDeviation()
	test, source, passes := SPRT{Elo0: Elo(score), Model: Logistic}, rng.Source(1), 0.0
	for run := range 100 {
		var verdict Verdict
		habits{truth, 12 + run/4, 0}.play(&source, func(p *PairsByOpening) bool {
			verdict, _ = test.Judge(p)
			return verdict != Undecided || p.Exhausted()
		})
		passes += count(verdict == Pass)
	}
	if passes > 5 {
		t.Errorf("%v false passes in 100", passes)
	}
}

func TestFewOpeningsAreThinHoweverOftenPlayed(t *testing.T) {
	var pairs PairsByOpening
	for n := range 900 {
		pairs.Add(OpeningKey(n%9), 1+float64(n%2))
	}
	verdict, _ := SPRT{Elo1: 10}.Judge(&pairs)
	if e := pairs.Estimate(); !strings.Contains(e.Caveat, "30 openings") || verdict != Undecided || !pairs.Exhausted() {
		t.Errorf("%v, %s", e, verdict)
	}
}

func TestRatingsCoverWithAReusedBook(t *testing.T) {
	const runs, openings = 300, 30
	names, truth := []string{"a", "b", "c"}, map[string]float64{"a": 0, "b": 30, "c": 100}
	source := rng.Source(1)
	var sum, covered, ahead float64
	for range runs {
		var table Crosstable
		for opening := range OpeningKey(openings) {
			for i, a := range names {
				for _, b := range names[:i] {
					play := func() (first, second game.Result) {
						return playRated(&source, truth[a]-truth[b]), playRated(&source, truth[b]-truth[a])
					}
					usualFirst, usualSecond := play()
					for range 10 {
						first, second := usualFirst, usualSecond
						if source.Float64() < 0.2 {
							first, second = play()
						}
						table.AddPairFrom(opening, a, b, first, second)
					}
				}
			}
		}
		ratings, err := table.Rate("a")
		testkit.Check(t, err)
		for _, r := range ratings.Players {
			if r.Name == "c" {
				sum, covered = sum+r.Elo, covered+count(math.Abs(r.Elo-truth["c"]) <= r.EloError)
			}
		}
		if los := ratings.Players[0].LOSNext; los != nil && ratings.Players[0].Name == "c" {
			ahead += *los
		}
	}
	t.Logf("%.1f Elo for 100, covered %.3f, mean chance of the best over the next %.3f", sum/runs, covered/runs, ahead/runs)
	if math.Abs(sum/runs-100) > 4 || covered/runs < 0.92 || covered/runs > 0.99 || ahead/runs < 0.95 {
		t.Error("the figures are off")
	}
}

func TestGroupsThatNeverLoseToEachOther(t *testing.T) {
	var table Crosstable
	source := rng.Source(1)
	for range 100 {
		table.addFresh("a", "b", playRated(&source, 0), playRated(&source, 0))
		table.addFresh("c", "d", playRated(&source, 0), playRated(&source, 0))
		table.addFresh("b", "c", game.BlackWins, game.WhiteWins)
	}
	for anchor, want := range map[string]string{"": "abcd", "a": "cd"} {
		ratings, err := table.Rate(anchor)
		testkit.Check(t, err)
		for place, r := range ratings.Players {
			if (r.Caveat != "") != strings.Contains(want, r.Name) || !strings.Contains(r.Remark, "in a group") || (r.LOSNext == nil) != (place%2 == 1) {
				t.Errorf("from %q: %+v", anchor, r)
			}
		}
	}
}

func TestTwoPlayersAreThinWhenTheirMatchIs(t *testing.T) {
	for _, pairs := range []Pairs{{2: 500, 3: 4}, {2: 500, 3: 5}, {1: 9, 2: 10, 3: 10}, {1: 10, 2: 10, 3: 10}} {
		var table Crosstable
		for cell, first := range map[int]game.Result{1: game.WhiteWins, 2: game.Draw, 3: game.BlackWins} {
			for range pairs[cell] {
				table.addFresh("a", "b", first, game.Draw)
			}
		}
		ratings, err := table.Rate("")
		testkit.Check(t, err)
		if got, want := ratings.Players[0].Caveat, pairs.Estimate().Caveat; (got == "") != (want == "") {
			t.Errorf("%v: the rating has the caveat %q, and the match %q", pairs, got, want)
		}
	}
}

func TestStudentWidening(t *testing.T) {
	for _, freedom := range []float64{9, 29, 1000} {
		if got, want := clustered.Z95*studentWidening(freedom), (distuv.StudentsT{Sigma: 1, Nu: freedom}).Quantile(0.975); math.Abs(got-want) > 5e-4 {
			t.Errorf("%v degrees of freedom: got %v, want %v", freedom, got, want)
		}
	}
}
