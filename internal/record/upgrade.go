package record

import (
	"regexp"
	"strings"

	"alquerque/game"
)

var restartParagraph = regexp.MustCompile(`(?s)^(Black|White) was restarted before the game \(([a-z-]+)\): (.*)`)

// TakeRestarts moves restarts from a note into d, and returns the rest of the note.
// Files of versions 1 and 2 tell of each restart in a paragraph there.
func TakeRestarts(d *Details, note string) string {
	if !strings.Contains(note, " was restarted ") {
		return note
	}
	var rest []string
	for paragraph := range strings.SplitSeq(note, "\n\n") {
		if parts := restartParagraph.FindStringSubmatch(paragraph); parts != nil {
			d.Restarted = append(d.Restarted, Restart{Colour(strings.ToLower(parts[1])), game.Ending(parts[2]), parts[3]})
		} else {
			rest = append(rest, paragraph)
		}
	}
	return strings.Join(rest, "\n\n")
}
