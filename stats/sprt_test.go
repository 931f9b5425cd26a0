package stats

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

func TestReferenceStatistics(t *testing.T) {
	for _, row := range testkit.Table(t, "testdata/sprt.csv") {
		counts, err := ParseCounts(strings.TrimRight(strings.Join([]string{row["n0"], row["n1"], row["n2"], row["n3"], row["n4"]}, ","), ","))
		testkit.Check(t, err)
		normalized, err := ParseSPRT(row["elo0"] + "," + row["elo1"])
		testkit.Check(t, err)
		logistic := normalized
		logistic.Model = Logistic
		e := counts.Estimate()
		lower, upper := normalized.Limits()
		for column, got := range map[string]float64{
			"score": e.Score, "elo": e.Elo, "elo_lo95": e.EloLow, "elo_hi95": e.EloHigh, "elo_err95": e.EloError,
			"los": e.LOS, "nelo": e.NormalizedElo, "nelo_err95": e.NormalizedEloError,
			"llr_logistic": logistic.LLR(counts), "llr_normalized": normalized.LLR(counts), "llr_lower": lower, "llr_upper": upper,
		} {
			want, err := strconv.ParseFloat(row[column], 64)
			testkit.Check(t, err)
			if !(math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))) {
				t.Errorf("%s: %s = %.10g, want %.10g", row["case"], column, got, want)
			}
		}
	}
}

func drawPairs(t *rapid.T) (pairs Pairs) {
	for i := range pairs {
		pairs[i] = rapid.OneOf(rapid.Just[int64](0), rapid.Int64Range(0, 20), rapid.Int64Range(0, 1e6)).Draw(t, "count")
	}
	return pairs
}

func TestEveryFigureIsFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pairs := drawPairs(t)
		elo0 := float64(rapid.IntRange(-maxBound, maxBound-1).Draw(t, "elo0"))
		elo1 := float64(rapid.IntRange(int(elo0)+1, maxBound).Draw(t, "elo1"))
		for _, counts := range []Counts{pairs, Games(pairs[:3])} {
			e := counts.Estimate()
			sum := e.Elo + e.EloError + e.LOS + e.NormalizedElo + e.NormalizedEloError +
				SPRT{Elo0: elo0, Elo1: elo1}.LLR(counts) + SPRT{Elo0: elo0, Elo1: elo1, Model: Logistic}.LLR(counts)
			if math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("%v gives %v", counts, sum)
			}
		}
	})
}

func TestNormalizedFitHasTheStrengthAskedFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q, _ := observe(drawPairs(t))
		elo := float64(rapid.IntRange(-maxBound, maxBound).Draw(t, "elo"))
		if got := q.fitNormalized(elo).lead() * normalizedScale / math.Sqrt2; math.Abs(got-elo) > 0.01+0.002*math.Abs(elo) {
			t.Fatalf("the fit is worth %v", got)
		}
	})
}

func TestSearchAgreesWithIteration(t *testing.T) {
	q, _ := observe(Pairs{5, 20, 40, 50, 25})
	for _, elo := range []float64{-80, -5, 5, 100, 150} {
		want, got := q.logLikelihood(q.fitNormalized(elo)), q.logLikelihood(q.searchLead(elo*math.Sqrt2/normalizedScale))
		if math.Abs(got-want) > 1e-7 {
			t.Errorf("at %v: the search finds %v, the iteration %v", elo, got, want)
		}
	}
}

func TestThinEvidence(t *testing.T) {
	for counts, want := range map[Counts]string{
		Pairs{}: "fewer than 30 pairs", Pairs{3: 1}: "fewer than 30 pairs", Games{1, 2, 3}: "fewer than 30 games",
		Pairs{2: 500}: "every pair", Games{2: 99}: "every game", Pairs{2: 500, 3: 2}: "nearly every pair",
	} {
		if got := counts.Estimate().Caveat; !strings.Contains(got, want) {
			t.Errorf("%v: caveat %q, want %q", counts, got, want)
		}
	}
	if got := (Pairs{1, 5, 30, 7, 2}).Estimate().Caveat; got != "" {
		t.Errorf("sound counts have the caveat %q", got)
	}
	if verdict, llr := (SPRT{Elo0: -1000, Elo1: 1000, Model: Logistic}).Judge(Pairs{4: 1}); verdict != Undecided || llr < 3 {
		t.Errorf("one pair gives %s at LLR %v", verdict, llr)
	}
	if verdict, _ := (SPRT{Elo1: 400}).Judge(Pairs{2: 500}); verdict != Fail {
		t.Errorf("500 drawn pairs against a gain of 400: %s", verdict)
	}
}

// simulate runs a test to its end on pairs drawn from truth.
func simulate(test SPRT, truth distribution, source *rng.Source) Verdict {
	var pairs Pairs
	for {
		cell := 0
		for x := source.Float64() - truth[0]; x > 0 && cell < len(truth)-1; x -= truth[cell] {
			cell++
		}
		pairs[cell]++
		if verdict, _ := test.Judge(pairs); verdict != Undecided {
			return verdict
		}
	}
}

func TestErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates 4,000 tests")
	}
	const runs = 1000
	shape, _ := observe(Pairs{1, 14, 70, 14, 1})
	for _, c := range []struct {
		test SPRT
		fit  func(float64) distribution
	}{{SPRT{Elo1: 50}, shape.fitNormalized}, {SPRT{Elo0: -25, Model: Logistic}, shape.fitLogistic}} {
		source := rng.Source(1)
		for wrong, elo := range []float64{c.test.Elo0, c.test.Elo1} {
			truth, errors, verdict := c.fit(elo), 0, []Verdict{Pass, Fail}[wrong]
			for range runs {
				if simulate(c.test, truth, &source) == verdict {
					errors++
				}
			}
			t.Logf("%v: false %s in %d of %d", c.test, verdict, errors, runs)
			if rate := float64(errors) / runs; rate < 0.025 || rate > 0.07 {
				t.Errorf("%v: false %s rate %v, want about 0.05", c.test, verdict, rate)
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	for _, text := range []string{"", "1,2", "1,2,3,4", "1,-2,3", "1,x,3", "1.5,2,3", "1,2,9999999999999"} {
		if _, err := ParseCounts(text); err == nil {
			t.Errorf("counts %q were accepted", text)
		}
	}
	for _, text := range []string{"", "5", "5,0", "0,0", "0,NaN", "0,Inf", "0,5,6", "0,1001"} {
		if _, err := ParseSPRT(text); err == nil {
			t.Errorf("bounds %q were accepted", text)
		}
	}
	for _, test := range []SPRT{{Elo1: 5, Alpha: 0.5}, {Elo1: 5, Beta: -1}, {Elo1: 5, Model: "bayes"}} {
		if test.Validate() == nil {
			t.Errorf("%#v was accepted", test)
		}
	}
}

func TestWilson(t *testing.T) {
	// At the ends the interval reaches z²/(n + z²).
	for want, got := range map[Share]Share{{0, 0, 0.27753}: Wilson(0, 10), {0.5, 0.40383, 0.59617}: Wilson(50, 100), {0, 0, 1}: Wilson(0, 0)} {
		if math.Abs(got.Value-want.Value)+math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) > 2e-5 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func BenchmarkLLR(b *testing.B) {
	for b.Loop() {
		SPRT{Elo1: 5}.LLR(Pairs{90, 380, 1000, 430, 100})
	}
}
