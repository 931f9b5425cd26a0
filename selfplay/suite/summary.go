package suite

import (
	"cmp"

	"alquerque/datasets"
)

// Summary is a bot's score on a suite, in all and in parts.
type Summary struct {
	Bot datasets.Bot `json:"bot"`
	Score
	Groups []Score `json:"groups"`
	Themes []Score `json:"themes"`
	// Answered counts the positions of the score, and those added for the themes.
	Answered int `json:"answered"`
	// Failures counts the answers without a legal move, of which FirstFailure is the first.
	Failures     int         `json:"failures"`
	FirstFailure Answer      `json:"-"`
	Comparison   *Comparison `json:"comparison,omitempty"`
}

// Summarize scores a result of s. Unless before is nil, it also does what [Suite.Compare] does.
func (s *Suite) Summarize(now, before *Result, alpha float64) Summary {
	summary := Summary{Bot: now.Bot, Themes: s.scoreThemes(now), Answered: len(now.Answers)}
	summary.Score, summary.Groups = s.Score(now)
	for _, answer := range now.Answers {
		if answer.Failure != "" {
			summary.Failures++
			summary.FirstFailure = cmp.Or(summary.FirstFailure, answer)
		}
	}
	if before != nil {
		summary.Comparison = new(s.Compare(now, before, alpha))
	}
	return summary
}
