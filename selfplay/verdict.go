package selfplay

import (
	"fmt"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/stats"
)

// Obstacle is what kept a test from a verdict.
type Obstacle string

// The obstacles.
const (
	// OutOfGames means that the test was allowed no more games.
	OutOfGames Obstacle = "games"
	// OutOfOpenings means that it needs more openings.
	OutOfOpenings Obstacle = "openings"
	// TooManyForfeits means that more than [MaxForfeitShare] of the games were forfeited.
	TooManyForfeits Obstacle = "forfeits"
	// OldForfeits means that the verdict hangs on the games that the old bot forfeited.
	OldForfeits Obstacle = "old-forfeits"
	// NewOverruns means that the new bot would pass, but overran movetime or nodes more than the old one.
	NewOverruns Obstacle = "new-overruns"
	// SamePlay means that the bots play alike, and 0 Elo lies between the bounds.
	SamePlay Obstacle = "same-games"
)

// A test with too large a share of forfeits gives up once it has seen this many.
const forfeitsToGiveUp = 10

// judge keeps a match's estimate and verdict up to date.
type judge struct {
	*MatchResult
	// In doubted, a game that the old bot forfeited is a loss for the new one. Leaving
	// such games out would not do: the old bot may crash just when it is winning.
	played, doubted stats.PairsByOpening
	// meters are those of the new bot and the old one.
	meters meters
	// enoughSame is the number of openings after which bots that play alike are equal.
	enoughSame int64
}

// add judges the match after one more pair, and reports whether it is over.
func (j *judge) add(pair Pair) (over bool) {
	opening, sure := openingKey(pair[:]...), 0.0
	for side, g := range pair {
		if !g.Forfeited() {
			sure += g.Result.Score(game.Side(side))
		}
	}
	j.played.Add(opening, pair.Points())
	j.doubted.Add(opening, sure)
	j.Estimate = j.played.Estimate()
	j.Score = j.Outcomes.Score()
	if tooManyForfeits(j.forfeits(), j.Games) {
		j.Caveat = fmt.Sprintf("no interval: forfeits decided %d of the %d games", j.forfeits(), j.Games)
	}
	if j.SPRT != nil {
		over = j.test()
		j.LLRPath = append(j.LLRPath, *j.LLR)
	}
	if j.SameGames && j.played.Openings() >= j.enoughSame {
		j.judgeEqual()
		return true
	}
	return over
}

func (j *judge) forfeits() int64 {
	return forfeitsBy(j.Failures, j.New.Name) + forfeitsBy(j.Failures, j.Old.Name)
}

// test gives a verdict only if it holds whoever would have won the old bot's forfeits.
func (j *judge) test() (over bool) {
	verdict, llr := j.SPRT.Judge(&j.played)
	other, otherLLR := verdict, llr
	if forfeitsBy(j.Failures, j.Old.Name) > 0 {
		other, otherLLR = j.SPRT.Judge(&j.doubted)
	}
	// Of the values between the two, the one nearest to zero crosses a limit when both do.
	*j.LLR = min(max(0, min(llr, otherLLR)), max(llr, otherLLR))
	j.Obstacle = OutOfGames
	switch {
	case tooManyForfeits(j.forfeits(), j.Games):
		j.Obstacle = TooManyForfeits
		return j.forfeits() >= forfeitsToGiveUp
	case verdict == other && verdict == stats.Pass:
		return j.pass() || j.played.Exhausted()
	case verdict == other && verdict == stats.Fail:
		j.Verdict, j.Obstacle = verdict, ""
		return true
	case verdict == stats.Pass:
		j.Obstacle = OldForfeits
		return other == stats.Fail || j.played.Exhausted()
	case j.played.Exhausted():
		j.Obstacle = OutOfOpenings
		return true
	}
	return false
}

// pass passes the new bot unless it overran more than the old one. It reports whether
// that is final: on a busy machine, more games may even out a small difference.
func (j *judge) pass() (final bool) {
	if limit, clearly := j.meters[0].overrunsMore(j.meters[1], j.Elo); limit != "" {
		j.Verdict, j.Obstacle = stats.Undecided, NewOverruns
		return clearly
	}
	j.Verdict, j.Obstacle = stats.Pass, ""
	return true
}

// judgeEqual gives the verdict on bots that play alike. The test would get there
// too, but only after thousands of pairs without information.
func (j *judge) judgeEqual() {
	switch {
	case j.SPRT == nil:
	case j.SPRT.Elo1 <= 0:
		j.pass()
	case j.SPRT.Elo0 >= 0:
		j.Verdict, j.Obstacle = stats.Fail, ""
	default:
		j.Verdict, j.Obstacle = stats.Undecided, SamePlay
	}
}

// conclude completes the result once its OpeningUse is known.
func (j *judge) conclude() {
	if j.RanOut && j.Obstacle == OutOfGames {
		j.Obstacle = OutOfOpenings
	}
	j.RanOut = j.RanOut || j.Obstacle == OutOfOpenings
	if limit, clearly := j.meters[0].overrunsMore(j.meters[1], j.Elo); clearly || j.Obstacle == NewOverruns {
		j.Warnings = append(j.Warnings, fmt.Sprintf("The result flatters the new bot: it overran its limit (%s) more than the old one did.", limit))
	}
	if j.Likeness != nil {
		j.Warnings = append(j.Warnings, j.Likeness.String())
	} else if j.SameGames {
		j.Warnings = append(j.Warnings, fmt.Sprintf("The bots played the same games, move for move, in every pair (%d): "+
			"they are identical as far as this match can tell, which counts as 0 Elo.", j.Pairs.Total()))
	}
	if tooManyForfeits(j.forfeits(), j.Games) {
		j.Warnings = append(j.Warnings, fmt.Sprintf("Forfeits decided %s of the games, and the limit is %g%%: the result does not measure strength.",
			format.Percent(float64(j.forfeits())/float64(j.Games)), 100*MaxForfeitShare))
	}
}
