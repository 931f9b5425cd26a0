package gamefile

import (
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
)

// endingPhrases find the ending in a sentence such as "Ann won on time", where a name comes first.
var endingPhrases = []struct {
	pattern *regexp.Regexp
	ending  game.Ending
}{
	{regexp.MustCompile(`(?i)\b(by )?resign(s|ed|ation)\b`), datasets.Resignation},
	{regexp.MustCompile(`(?i)(\b|_)(on[ _-]?time|by time|out[ _-]?of[ _-]?time|timed?[ _-]?out|time[ _-]?(forfeit|loss|expired|is up|ran out|(limit )?exceeded)|flag[ _-]?(fell|fall)|flagged)\b`), datasets.OutOfTime},
	{regexp.MustCompile(`(?i)\billegal move\b`), datasets.IllegalMove},
	{regexp.MustCompile(`(?i)\badjudicat(ed|ion)\b`), datasets.Adjudication},
}

// reasonTags are where sites say how a game ended, in tags that may as well hold other things.
var reasonTags = []string{"reason", "endreason", "status", "victorystatus", "endedby"}

// verdict is a last comment that says how the game ended, and is no remark on the play.
var verdict = regexp.MustCompile(`(?i)^[^.,;]{0,60}\b(wins?|won|los[et]s?|forfeit(s|ed)?|ran)\b[^.,;]{0,25}[.!]?$`)

// describedEnding returns how a game was won, if some text says so in its own words.
func (d *draft) describedEnding() game.Ending {
	texts := []string{d.fields[endingField].text, d.resultReason}
	for _, tag := range d.tags {
		if slices.Contains(reasonTags, folded(tag.Name)) {
			texts = append(texts, tag.Value)
		}
	}
	if comment := strings.TrimSpace(d.lastComment); verdict.MatchString(comment) {
		texts = append(texts, comment)
	}
	for _, text := range texts {
		if ending := endingWords[folded(text)]; ending == datasets.OutOfTime {
			return ending
		}
		for _, phrase := range endingPhrases {
			if phrase.pattern.MatchString(text) {
				return phrase.ending
			}
		}
	}
	return ""
}

var resultSentence = regexp.MustCompile(`(?i)^\s*(.+?) (?:(wins|won)|loses|lost|forfeits) ((?:on|by) .+)$`)

// sentenceClaim reads "White won on time" or "Ann lost by resignation", with the file's colours.
func (d *draft) sentenceClaim(text string) (c claim, reason string) {
	found := resultSentence.FindStringSubmatch(text)
	if found == nil {
		return claim{}, ""
	}
	result := resultWords[folded(found[1])]
	if side, ok := d.playerNamed(found[1]); ok && result == game.Unfinished {
		result = side.Wins()
	}
	if found[2] == "" {
		result = reversed(result)
	}
	return claim{result: result, stated: result != reversed(result)}, found[3]
}
