package stats

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Model is the scale on which a test's bounds are given.
type Model string

const (
	// Normalized bounds fix the length of a test, whatever the share of draws.
	Normalized Model = "normalized"
	// Logistic bounds are in ordinary Elo.
	Logistic Model = "logistic"
)

// Verdict is the outcome of a test.
type Verdict string

// Pass accepts Elo1, and Fail accepts Elo0.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided"
)

// SPRT is a sequential probability ratio test of "the player is Elo1 stronger"
// against "it is Elo0 stronger". Ask for the verdict after every pair, and stop
// at the first that is not Undecided.
type SPRT struct {
	Elo0 float64 `json:"elo0"`
	Elo1 float64 `json:"elo1"`
	// Alpha is the chance to pass at Elo0, and Beta to fail at Elo1. Zero means 0.05.
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
	// Model is Normalized if empty.
	Model Model `json:"model"`
}

const (
	defaultErrorRate = 0.05
	maxBound         = 1000
	// verdictSamples keeps wide bounds from deciding on a handful of games.
	verdictSamples = 10
)

// ParseSPRT reads the bounds of a test, as in "0,5".
func ParseSPRT(bounds string) (SPRT, error) {
	first, second, _ := strings.Cut(strings.Trim(bounds, "[] "), ",")
	elo0, err0 := strconv.ParseFloat(strings.TrimSpace(first), 64)
	elo1, err1 := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if err0 != nil || err1 != nil {
		return SPRT{}, fmt.Errorf("%.40q is not two bounds ELO0,ELO1, such as 0,10", bounds)
	}
	test := SPRT{Elo0: elo0, Elo1: elo1}.WithDefaults()
	return test, test.Validate()
}

// WithDefaults returns t with its zero fields spelled out.
func (t SPRT) WithDefaults() SPRT {
	t.Alpha, t.Beta = cmp.Or(t.Alpha, defaultErrorRate), cmp.Or(t.Beta, defaultErrorRate)
	t.Model = cmp.Or(t.Model, Normalized)
	return t
}

// Validate reports a test that makes no sense. The other methods need a valid one.
func (t SPRT) Validate() error {
	switch t = t.WithDefaults(); {
	case !(math.Abs(t.Elo0) <= maxBound && math.Abs(t.Elo1) <= maxBound):
		return fmt.Errorf("the bounds %g,%g are not both within ±%d", t.Elo0, t.Elo1, maxBound)
	case t.Elo0 >= t.Elo1:
		return fmt.Errorf("the first bound (%g) must be below the second (%g)", t.Elo0, t.Elo1)
	case !(t.Alpha > 0 && t.Alpha < 0.5 && t.Beta > 0 && t.Beta < 0.5):
		return fmt.Errorf("alpha (%g) and beta (%g) must lie between 0 and 0.5", t.Alpha, t.Beta)
	case t.Model != Normalized && t.Model != Logistic:
		return fmt.Errorf("unknown Elo model %.40q (accepted: %s, %s)", t.Model, Normalized, Logistic)
	}
	return nil
}

// String returns the bounds and their model, as in "[0, 5] normalized Elo".
func (t SPRT) String() string {
	return fmt.Sprintf("[%g, %g] %s Elo", t.Elo0, t.Elo1, t.WithDefaults().Model)
}

// Limits returns the LLRs at which the test fails and passes.
func (t SPRT) Limits() (lower, upper float64) {
	t = t.WithDefaults()
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// LLR returns the log-likelihood ratio of Elo1 to Elo0. Each stands for the
// distribution of that strength that fits the counts best.
func (t SPRT) LLR(counts Counts) float64 {
	q, total := observe(counts)
	fit := q.fitNormalized
	if t.Model == Logistic {
		fit = q.fitLogistic
	}
	return total / evidenceOf(counts).discount * (q.logLikelihood(fit(t.Elo1)) - q.logLikelihood(fit(t.Elo0)))
}

// Judge returns the verdict on counts, and their LLR. Fewer than ten independent
// samples are always Undecided.
func (t SPRT) Judge(counts Counts) (Verdict, float64) {
	llr := t.LLR(counts)
	switch lower, upper := t.Limits(); {
	case evidenceOf(counts).samples < verdictSamples:
	case llr >= upper:
		return Pass, llr
	case llr <= lower:
		return Fail, llr
	}
	return Undecided, llr
}
