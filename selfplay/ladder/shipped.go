package ladder

import "alquerque/selfplay/bot"

// shippedRatings were measured by the run that made selfplay/bot/levels; see docs/reference/levels.md.
var shippedRatings = []float64{0, 128, 242, 327, 444, 548, 659, 773, 895, 986}

// Shipped returns [bot.Levels] with their measured ratings. It has no intervals or steps.
func Shipped() *Result {
	result := &Result{}
	for i, spec := range bot.Levels() {
		result.Levels = append(result.Levels, Level{Level: i + 1, Bot: spec, Spec: spec.Resolved().String(), Elo: shippedRatings[i]})
	}
	return result
}
