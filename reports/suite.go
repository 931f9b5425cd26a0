package reports

import (
	"fmt"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/selfplay/suite"
)

// Suite shows a bot's score on a suite, and how it compares with saved answers.
func Suite(s suite.Summary) view.View {
	var groups, themes view.Table
	for _, group := range s.Groups {
		groups.Add(group.Group, fmt.Sprintf("%d of %d", group.Right, group.Positions), format.Percent(group.Share.Value))
	}
	for _, theme := range s.Themes {
		themes.Add(theme.Group, fmt.Sprintf("%d of %d", theme.Right, theme.Positions), suiteShare(theme))
	}
	var section view.Section
	section.Add(view.Heading(fmt.Sprintf("%s: %d of %d right, %s", s.Bot.Name, s.Right, s.Positions, suiteShare(s.Score))), groups)
	if more := s.Answered - s.Positions; more > 0 {
		section.Add(view.Heading(fmt.Sprintf("By theme, with %d more positions:", more)), themes)
	} else if len(s.Themes) > 0 {
		section.Add(view.Heading("By theme:"), themes)
	}
	v := view.View{Data: s}
	if s.Failures > 0 {
		section.Add(view.Textf("It gave no legal move in %s.", format.Plural(s.Failures, "position")))
		v.Warnings = []string{fmt.Sprintf("The bot failed in %s: %s", s.FirstFailure.FEN, s.FirstFailure.Failure)}
	}
	if c := s.Comparison; c != nil {
		if c.Positions < s.Answered {
			section.Add(view.Textf("The saved answers are to the first %d positions, so only those are compared.", c.Positions))
		}
		section.Add(comparisonBlocks(*c)...)
	}
	v.Sections = []view.Section{section}
	return v
}

func suiteShare(s suite.Score) string {
	return format.PercentInterval(s.Share.Value, s.Share.Low, s.Share.High)
}

func comparisonBlocks(c suite.Comparison) []view.Block {
	const mostListed = 10
	var themes, losses view.Table
	for _, change := range c.Themes {
		themes.Add(string(change.Theme), fmt.Sprintf("%d gained, %d lost", change.Gained, change.Lost))
	}
	for _, lost := range c.Lost[:min(mostListed, len(c.Lost))] {
		played := "no move"
		if lost.Now != (game.Move{}) {
			played = lost.Now.String()
		}
		losses.Add("lost "+lost.Position.String(), "played "+played, fmt.Sprintf("to %v: %s", lost.Value, movesText(lost.Right)))
	}
	blocks := []view.Block{
		view.Heading(fmt.Sprintf("Against %s, which had %d right: %d gained, %d lost (p = %.2g)", c.Bot.Name, c.Right, len(c.Gained), len(c.Lost), c.P)),
		themes, losses,
	}
	if len(c.Lost) > mostListed {
		blocks = append(blocks, view.Textf("and %d more, which --json lists", len(c.Lost)-mostListed))
	}
	return append(blocks, view.Textf("verdict: %s", c.Verdict))
}
