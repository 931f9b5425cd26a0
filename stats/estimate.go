// Package stats turns game results into evidence: Elo with its interval, the
// sequential probability ratio test, and ratings for many players.
//
// Every interval is a 95% interval.
package stats

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"alquerque/internal/clustered"
)

const (
	// eloPerLogit converts the log odds of a score to Elo.
	eloPerLogit = 400 / math.Ln10
	// normalizedScale converts a lead in standard deviations to normalized Elo.
	normalizedScale = 2 * eloPerLogit
)

// Estimate is a player's strength against one opponent. No field is ever NaN
// or infinite.
type Estimate struct {
	// Score is the share of the points, from 0 to 1.
	Score   float64 `json:"score"`
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_lo95"`
	EloHigh float64 `json:"elo_hi95"`
	// EloError is half the width of the interval.
	EloError float64 `json:"elo_err95"`
	// LOS, the likelihood of superiority, is the chance that the player is the stronger.
	LOS float64 `json:"los"`
	// NormalizedElo is the score's distance from 50%, divided by the standard
	// deviation of a game's result and scaled like Elo. The games that a test needs
	// depend on it alone, whatever the share of draws.
	NormalizedElo      float64 `json:"nelo"`
	NormalizedEloError float64 `json:"nelo_err95"`
	// Caveat, if not empty, says why the intervals and LOS cannot be trusted.
	// Show it wherever they are shown.
	Caveat string `json:"caveat,omitempty"`
}

// OneSided reports whether one player took all or next to all of the points. Elo
// is then a cap and no measurement, and should not be shown.
func (e Estimate) OneSided() bool { return e.Caveat != "" && math.Abs(e.Score-0.5) > 0.495 }

// String returns the Elo and its interval, as in "+12.3 Elo (+4.0 to +20.7)".
func (e Estimate) String() string {
	if e.OneSided() {
		return fmt.Sprintf("a score of %.0f%% (too one-sided for an Elo figure)", 100*e.Score)
	}
	if e.Caveat != "" {
		return fmt.Sprintf("%+.1f Elo (%s)", e.Elo, e.Caveat)
	}
	return fmt.Sprintf("%+.1f Elo (%+.1f to %+.1f)", e.Elo, e.EloLow, e.EloHigh)
}

// Elo returns the rating difference at which a player expects this score. The
// score is held within 0.001 and 0.999, so the result is within ±1200.
func Elo(score float64) float64 {
	score = min(max(score, 0.001), 0.999)
	return eloPerLogit * math.Log(score/(1-score))
}

// ExpectedScore is the inverse of Elo.
func ExpectedScore(elo float64) float64 { return 1 / (1 + math.Exp(-elo/eloPerLogit)) }

func estimate(counts Counts) Estimate {
	q, total := observe(counts)
	evidence := evidenceOf(counts)
	total /= evidence.discount
	mean, deviation := q.meanAndDeviation()
	if isSymmetric(counts.cells()) {
		mean = 0.5 // without the rounding error that would print as -0.0 Elo
	}
	standardError := deviation / math.Sqrt(total)
	low, high := Elo(mean-clustered.Z95*standardError), Elo(mean+clustered.Z95*standardError)

	// The variance of a mean over a deviation depends on skewness and kurtosis.
	lead, games := (mean-0.5)/deviation, q.gamesPerSample()
	spread := 1 - lead*q.moment(3, mean, deviation) + lead*lead*(q.moment(4, mean, deviation)-1)/4
	return Estimate{
		Score: mean, Elo: Elo(mean), EloLow: low, EloHigh: high, EloError: (high - low) / 2,
		LOS:                distuv.UnitNormal.CDF((mean - 0.5) / standardError),
		NormalizedElo:      normalizedScale * lead / math.Sqrt(games),
		NormalizedEloError: normalizedScale * clustered.Z95 * math.Sqrt(max(0, spread)/(games*total)),
		Caveat:             evidence.caveat(),
	}
}

func isSymmetric(cells []int64) bool {
	for i, n := range cells {
		if n != cells[len(cells)-1-i] {
			return false
		}
	}
	return true
}

// The intervals rest on a normal approximation, which needs this many samples,
// and this many that differ from the commonest result.
const (
	enoughSamples = 30
	enoughUnusual = 5
)

func (e evidence) caveat() string {
	switch fewest := cmp.Or(e.fewest, enoughSamples); {
	case e.samples < fewest:
		return fmt.Sprintf("too little data for an interval: fewer than %d %ss", fewest, e.unit)
	case e.lopsided:
		return fmt.Sprintf("too little data for an interval: one %s has over a third of the games", e.unit)
	case e.unusual == 0:
		return fmt.Sprintf("too little data for an interval: every %s had the same result", e.unit)
	case e.unusual < enoughUnusual:
		return fmt.Sprintf("too little data for an interval: nearly every %s had the same result", e.unit)
	}
	return ""
}

// Share is a proportion with its interval.
type Share struct {
	Value float64 `json:"value"`
	Low   float64 `json:"lo95"`
	High  float64 `json:"hi95"`
}

// Wilson returns hits/trials with Wilson's score interval, which is accurate
// even near 0 and 1. Without trials the interval runs from 0 to 1.
func Wilson[N ~int | ~int64 | ~float64](hits, trials N) Share {
	if trials <= 0 {
		return Share{High: 1}
	}
	n := float64(trials)
	share, pull := float64(hits)/n, clustered.Z95*clustered.Z95/n
	centre := (share + pull/2) / (1 + pull)
	half := math.Sqrt(pull*share*(1-share)+pull*pull/4) / (1 + pull)
	return Share{share, min(share, max(0, centre-half)), max(share, min(1, centre+half))}
}
