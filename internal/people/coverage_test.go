package people

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"alquerque/internal/testkit"
)

func normal(spread float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return 420 + spread*r.NormFloat64() }
}

func twoCrowds(r *rand.Rand) float64  { return 150 + 550*float64(r.IntN(3)/2) + 80*r.NormFloat64() }
func fewExperts(r *rand.Rand) float64 { return 100 + 220*r.ExpFloat64() }
func evenly(r *rand.Rand) float64     { return 900 * r.Float64() }

func (r Rating) holds(truth float64) bool { return r.EloLow <= truth && truth <= r.EloHigh }

// members returns the true ratings of each band's people, by its name.
func members(result *Result, truth map[string]float64) map[string][]float64 {
	edges, bands := bandEdges(shipped.Elos), map[string][]float64{}
	for _, p := range result.Players {
		band, _ := slices.BinarySearch(edges, math.Round(p.Elo)+0.5)
		bands[bandName(edges, band)] = append(bands[bandName(edges, band)], truth[p.Name])
	}
	return bands
}

func TestBandsCoverTheirPeoplesMean(t *testing.T) {
	if testing.Short() {
		t.Skip("fits sites of hundreds of people")
	}
	var whole testkit.Coverage
	for i, s := range []site{
		{people: 60, rating: normal(250), advantage: likeTheLevels, level: anyLevel, draws: 0.5},
		{people: 300, rating: normal(250), advantage: likeTheLevels, level: upAfterAWin, draws: 0.5},
		{people: 300, rating: normal(120), advantage: constant(100), level: anyLevel, draws: 1.5},
		{people: 300, rating: twoCrowds, advantage: likeTheLevels, level: anyLevel, draws: 0.5},
		{people: 300, rating: fewExperts, advantage: likeTheLevels, level: upAfterAWin, draws: 0},
		{people: 300, rating: evenly, advantage: constant(0), level: nearOwnLevel, draws: 1},
	} {
		var bands, people testkit.Coverage
		for seed := range uint64(max(1, *sites*150/max(s.people, 150))) {
			log, truth := s.play(t, seed+1000*uint64(i))
			result, err := log.rate(t.Context(), nil)
			testkit.Check(t, err)
			for _, p := range result.Players {
				people.Add(p.holds(truth[p.Name]))
			}
			elos := members(result, truth)
			for _, b := range result.Bands {
				if b.People > 0 {
					bands.Add(b.Mean.holds(stat.Mean(elos[b.Name], nil)))
					whole.Add(b.Mean.holds(stat.Mean(elos[b.Name], nil)))
				}
			}
		}
		t.Logf("site %d: bands %v", i, bands)
		people.Check(t, fmt.Sprint("people of site ", i))
	}
	whole.Check(t, "bands")
}
