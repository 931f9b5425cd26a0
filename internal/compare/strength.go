package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/selfplay"
	"alquerque/selfplay/check"
	"alquerque/selfplay/suite"
	"alquerque/stats"
)

// suiteChance is that of failing a bot that errs no more than the old one.
const suiteChance = 0.005

// play gives the findings that rest on games. Speed is one, since a stronger bot may be slower.
func (c *comparison) play(ctx context.Context, surveyed bool) (err error) {
	if surveyed {
		*c.finding(Speed) = c.speed()
		if err := c.runSuite(ctx); err != nil {
			return err
		}
	}
	options := c.MatchOptions
	options.SeemAlike = surveyed && c.Change.DifferentMoves == 0 && !c.timed()
	if c.Match, err = selfplay.Match(ctx, c.newer.spec, c.older.spec, options); err != nil {
		return err
	}
	c.New, c.Old = c.Match.New, c.Match.Old
	*c.finding(Strength) = c.strength(ctx)
	if rules := c.finding(Rules); rules.Status != check.Fail {
		c.judgeForfeitedGames(rules)
	}
	if speed := c.finding(Speed); speed.Status == check.Fail {
		return c.excuseIfStronger(ctx, speed)
	}
	return nil
}

func (c *comparison) runSuite(ctx context.Context) error {
	problems, err := suite.Shipped()
	if err != nil {
		return err
	}
	var results [2]*suite.Result
	for i, s := range c.subjects() {
		options := suite.RunOptions{SeedByPosition: true, Workers: c.Workers, Progress: c.Progress}
		if results[i], err = problems.Run(ctx, s.spec, options); err != nil {
			return err
		}
	}
	c.Suite = new(problems.Compare(results[0], results[1], suiteChance))
	return nil
}

// excuseIfStronger lets the match go on, as a test of whether the new bot is the stronger.
func (c *comparison) excuseIfStronger(ctx context.Context, speed *Finding) error {
	stronger := c.Match.Verdict == stats.Pass && c.SPRT.Elo0 >= 0
	if !stronger && c.Match.Verdict == stats.Pass && !c.Match.SameGames {
		options := c.MatchOptions
		options.SPRT = &stats.SPRT{Elo1: -c.SPRT.Elo0, Model: c.SPRT.Model}
		further, err := selfplay.Match(ctx, c.newer.spec, c.older.spec, options)
		if err != nil {
			return err
		}
		stronger = further.Verdict == stats.Pass
	}
	if stronger {
		speed.Status, speed.Summary, speed.Cause = check.Pass, speed.Summary+" But it is stronger.", ""
	} else {
		speed.Summary, speed.Example = speed.Summary+" It is not shown to be stronger.", c.slowSearch(ctx)
	}
	return nil
}

func (c *comparison) strength(ctx context.Context) Finding {
	m := c.Match
	f := Finding{Kind: Strength, Status: check.Inconclusive}
	f.Summary = fmt.Sprintf("Of %s it won %s and lost %s", format.Plural(m.Games, "game"), format.Count(m.Outcomes[2]), format.Count(m.Outcomes[0]))
	if m.Caveat == "" && !m.OneSided() {
		f.Summary += fmt.Sprintf(": %s Elo (%s to %s)", format.Signed(m.Elo, 0), format.Signed(m.EloLow, 0), format.Signed(m.EloHigh, 0))
	}
	switch {
	case m.SameGames:
		f.Summary = "The bots play the same games."
	case m.Verdict == stats.Fail && c.SPRT.Elo1 <= 0:
		f.Summary += ", which is worse than bad luck explains."
	default:
		f.Summary += "."
	}
	if s := c.Suite; s != nil && len(s.Gained)+len(s.Lost) > 0 {
		f.Summary += fmt.Sprintf(" Of %s proved positions, it gets %d newly right and %d newly wrong.", format.Count(s.Positions), len(s.Gained), len(s.Lost))
	}
	switch errs := c.Suite != nil && c.Suite.Verdict == stats.Fail; {
	case errs && m.Verdict == stats.Pass && m.Caveat == "" && m.EloLow > 0:
		f.Status, f.Remarks = check.Pass, []string{"The new bot errs more in proved positions, but it is the stronger in games."}
	case errs || m.Verdict == stats.Fail:
		f.Status, f.Cause = check.Fail, c.causeOfWeakness()
		if errs {
			f.Summary += " That is more than chance explains."
		}
		f.Example = c.newMistake(ctx)
	case m.Verdict == stats.Pass:
		f.Status = check.Pass
	}
	return f
}

func (c *comparison) causeOfWeakness() string {
	if c.Match.Verdict == stats.Fail && c.SPRT.Elo1 > 0 && (c.Match.SameGames || c.Match.EloHigh >= 0) {
		return "The change gains less than the test asks for."
	}
	cause := "A change to the evaluation or to the search."
	switch failed, evaluation := c.Failed(), c.Change.evaluation; {
	case len(failed) > 0 && failed[0] != Speed:
		cause = fmt.Sprintf("The failure of %s may explain it.", failed[0])
	case c.newer.own != c.older.own:
		cause = "The bots have different limits."
	case evaluation != nil && *evaluation:
		cause = "The evaluation has changed, because a search of one ply scores differently."
	case evaluation != nil:
		cause = "The search has changed, and not the evaluation: a search of one ply scores the same."
	}
	if c.Suite != nil && c.Suite.Verdict == stats.Fail && len(c.Suite.Themes) > 0 {
		worst := slices.MaxFunc(c.Suite.Themes, func(a, b suite.ThemeChange) int { return cmp.Compare(a.Lost-a.Gained, b.Lost-b.Gained) })
		if 2*(worst.Lost-worst.Gained) > len(c.Suite.Lost)-len(c.Suite.Gained) {
			cause += fmt.Sprintf(" Most of the new mistakes have the theme %s.", worst.Theme)
		}
	}
	return cause
}

// newMistake returns the smallest proved position that only the new bot gets wrong, or nil.
func (c *comparison) newMistake(ctx context.Context) *check.Failure {
	if c.Suite == nil || len(c.Suite.Lost) == 0 {
		return nil
	}
	lost := slices.MinFunc(c.Suite.Lost, func(a, b suite.Change) int { return cmp.Compare(a.Position.PieceCount(), b.Position.PieceCount()) })
	right := strings.ReplaceAll(strings.Trim(fmt.Sprint(lost.Right), "[]"), " ", " or ")
	asked := answers{{question: opening(lost.Position, lost.Position.Key())}}
	return c.newer.failure(ctx, fault{asked, fmt.Sprintf("%s, to keep the %v", right, lost.Value), reply{move: lost.Now}.String()})
}
