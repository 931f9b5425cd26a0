package datasets

import "regexp"

// The names of computers. "Ai" is not among them, since people are called so.
var (
	levelName    = regexp.MustCompile(`^(?i:level)[ :_=-]*(\d+)(?P<settings>,.*)?$`)
	computerName = regexp.MustCompile(`^(?:(?i:level|computer|engine|bot|cpu)|AI|ai)(?:[ :_=(-]*(?i:level)?[ :_=-]*\d+\)?)?$` +
		`|^(?:level|alphabeta|mcts|random|greedy|perfect)(?::(?P<settings>.*))?$`)
)

// NamesComputer reports whether a player's name is a computer's: "computer", "AI",
// "Level 3", "CPU (level 2)", or a built-in bot such as "mcts:iterations=100".
func NamesComputer(name string) bool {
	_, ok := computerSettings(name)
	return ok
}

// computerSettings returns the part of a computer's name that may hold any text.
func computerSettings(name string) (settings string, ok bool) {
	for _, pattern := range [...]*regexp.Regexp{levelName, computerName} {
		if found := pattern.FindStringSubmatch(name); found != nil {
			return found[pattern.SubexpIndex("settings")], true
		}
	}
	return "", false
}

// LevelNamed returns the digits of a name such as "level:3" or "Level 3", and "" for any other.
func LevelNamed(name string) string {
	if found := levelName.FindStringSubmatch(name); found != nil {
		return found[1]
	}
	return ""
}
