package ladder

import (
	"fmt"
	"math"
)

// surveyWarnings says if the key does not do what a ladder needs.
func (c *calibration) surveyWarnings(m measurement) []string {
	variance := 0.0
	for i := 1; i < len(m.bots); i++ {
		step := pairingOf(m.played, m.bots[i], m.bots[i-1])
		variance += step.EloError * step.EloError
		// Six steps are looked at, so one must fall by more than its own interval.
		if step.Caveat == "" && step.Elo < -1.5*step.EloError || step.OneSided() && step.Elo < 0 {
			return []string{fmt.Sprintf("Strength does not change in one direction along %s: it rises from %s towards %s, but falls between %s and %s. Try a narrower range.",
				c.along.Name, c.along.text(0), c.along.text(1), c.along.text(m.curve[i-1].place), c.along.text(m.curve[i].place))}
		}
	}
	if m.curve.span() <= math.Sqrt(variance) {
		return []string{fmt.Sprintf("The survey does not show that %s changes the bot's strength: its ends, %s and %s, are %.0f ± %.0f Elo apart.",
			c.along.Name, c.along.text(0), c.along.text(1), m.curve.span(), math.Sqrt(variance))}
	}
	return nil
}

// missWarnings says where the levels are not what was asked for, beyond what chance explains.
func (c *calibration) missWarnings(r *Result, places []float64, m measurement) (warnings []string) {
	if m.link.OneSided() {
		warnings = append(warnings, fmt.Sprintf("%s is too far from every value of %s for games to measure the gap, "+
			"so only the differences between the levels hold. Choose a nearer anchor.", r.Origin, c.along.Name))
	}
	// Placing errs about as much as measuring does.
	const chance = 1.5
	meanStep := (r.Levels[len(r.Levels)-1].Elo - r.Levels[0].Elo) / float64(len(r.Levels)-1)
	for i, l := range r.Levels {
		switch {
		case l.Target == nil:
			if s := l.Step; s != nil && s.Caveat == "" && s.EloLow > 0 && math.Abs(s.Elo-meanStep) > max(chance*s.EloError, meanStep/3) {
				warnings = append(warnings, fmt.Sprintf("The step to level %d is %.0f Elo, and an even one would be %.0f. %s", l.Level, s.Elo, meanStep, c.remedy(places[i])))
			}
		case places[i] == 1 && *l.Target > l.Elo+l.EloError, places[i] == 0 && *l.Target < l.Elo-l.EloError:
			warnings = append(warnings, fmt.Sprintf("A rating of %.0f is out of reach: level %d has %s, the end of the range, and is rated %.0f ± %.0f.",
				*l.Target, l.Level, c.along.setting(places[i]), l.Elo, l.EloError))
		case math.Abs(l.Elo-*l.Target) > max(1, chance*l.EloError):
			warnings = append(warnings, fmt.Sprintf("Level %d should be rated %.0f, and is rated %.0f ± %.0f. %s", l.Level, *l.Target, l.Elo, l.EloError, c.remedy(places[i])))
		}
	}
	return warnings
}

func (c *calibration) remedy(place float64) string {
	const coarse = 60 // Elo, from the whole number below to the one above
	if c.along.whole && c.curve.elo(c.along.next(place, 1))-c.curve.elo(c.along.next(place, -1)) > coarse {
		return fmt.Sprintf("%s takes only whole numbers, so there may be no better value.", c.along.Name)
	}
	return "More games may place it better."
}

// alikeWarnings names the neighbours that the last tournament did not tell apart.
func alikeWarnings(levels []Level) (warnings []string) {
	for i, l := range levels[1:] {
		below, _ := levels[i].Bot.With("name", l.Bot.Name())
		pair := fmt.Sprintf("Levels %d and %d", l.Level-1, l.Level)
		switch s := l.Step; {
		case below.String() == l.Spec:
			warnings = append(warnings, pair+" are alike: they are the same bot.")
		case s == nil || s.EloLow > 0:
		case s.Caveat == "" && s.EloHigh < 0:
			warnings = append(warnings, fmt.Sprintf("%s are in the wrong order: the step between them is %v.", pair, s))
		default:
			warnings = append(warnings, fmt.Sprintf("%s come out alike: the step between them is %v. Ask for fewer levels, or more games.", pair, s))
		}
	}
	return warnings
}
