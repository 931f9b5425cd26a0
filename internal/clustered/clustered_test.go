package clustered

import (
	"math"
	"testing"
)

func TestEffectiveTrials(t *testing.T) {
	for name, test := range map[string]struct {
		hits               [2]float64 // of every other cluster; there are 100, of 10 trials each
		alike, independent float64
	}{
		"no hits":        {[2]float64{0, 0}, 100, 1000},
		"all or nothing": {[2]float64{0, 10}, 100, 100},
		"no spread":      {[2]float64{5, 5}, 100 * 101 / 2.0, 1000},
		"some spread":    {[2]float64{2, 8}, 100 * 101 / 38.0, 100 / 0.36},
	} {
		var s Sums
		for i := range 100 {
			s.Add(test.hits[i%2], 10)
		}
		for prior, want := range []float64{Alike: test.alike, Independent: test.independent} {
			if hits, trials := s.Effective(Prior(prior)); math.Abs(trials-want) > 1e-9 || math.Abs(hits-s.Mean()*want) > 1e-9 {
				t.Errorf("%s, prior %d: %v hits in %v trials, want %v trials", name, prior, hits, trials, want)
			}
		}
	}
}
