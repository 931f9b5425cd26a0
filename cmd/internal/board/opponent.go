package board

import (
	"maps"
	"strconv"
	"strings"

	"alquerque/selfplay/bot"
)

// TurnOn sets a bot's switch, unless its kind has no such key or its spec sets it.
func TurnOn(spec bot.Spec, key string) (bot.Spec, error) {
	if _, given := maps.Collect(spec.Settings())[key]; given || spec.Value(key) != "false" {
		return spec, nil
	}
	return spec.With(key, "true")
}

// Level returns the step of a ladder that a bot is named after, as in "level:3",
// "level 3" and "level-03", or zero.
func Level(name string) int {
	for _, prefix := range []string{"level:", "level ", "level-"} {
		if digits, ok := strings.CutPrefix(name, prefix); ok && len(digits) <= 3 {
			level, _ := strconv.ParseUint(digits, 10, 16)
			return int(level)
		}
	}
	return 0
}
