package reports

import (
	"cmp"
	"embed"
	"fmt"
	"math"

	"alquerque/internal/view"
	"alquerque/selfplay"
	"alquerque/stats"
)

//go:embed match.tmpl
var matchProseFiles embed.FS

var matchProse = view.MustParseProse(matchProseFiles, "match.tmpl")

// matchConclusion says in a sentence what a match shows.
func matchConclusion(r *selfplay.MatchResult) string {
	facts := conclusion{MatchResult: r}
	for _, failure := range r.Failures {
		if failure.Bot == r.New.Name {
			facts.NewForfeits += failure.Games
		} else {
			facts.OldForfeits += failure.Games
		}
	}
	switch {
	case r.SPRT == nil:
		return matchProse.Fill("measured", facts)
	case r.Verdict == stats.Pass || r.Verdict == stats.Fail:
		return matchProse.Fill(string(r.Verdict), facts)
	}
	return matchProse.Fill("undecided", facts)
}

// conclusion is what the templates know of a match.
type conclusion struct {
	*selfplay.MatchResult
	NewForfeits, OldForfeits int64
}

// Bound writes the size of one of the test's bounds, with its unit.
func (c conclusion) Bound(elo float64) string {
	if cmp.Or(c.SPRT.Model, stats.Normalized) == stats.Normalized {
		return fmt.Sprintf("%g normalized Elo", math.Abs(elo))
	}
	return fmt.Sprintf("%g Elo", math.Abs(elo))
}

func (c conclusion) Spoiled() bool {
	return float64(c.NewForfeits+c.OldForfeits) > selfplay.MaxForfeitShare*float64(c.Games)
}

func (c conclusion) MostWins() int64 { return max(c.Outcomes[0], c.Outcomes[2]) }
