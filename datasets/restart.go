package datasets

import (
	"fmt"
	"regexp"
	"strings"

	"alquerque/game"
)

// Restart says that an engine hung, crashed or flooded after its last game, and
// was started again for this one. That decides no game.
type Restart struct {
	Side   game.Side
	Ending game.Ending
	// Note gives the cause in its first line, and then the engine's last output.
	Note string
}

var restartHeadings = [...]string{game.Black: "Black was restarted before the game", game.White: "White was restarted before the game"}

var restartPattern = regexp.MustCompile(`(?s)^(` + strings.Join(restartHeadings[:], "|") + `) \(([a-z-]+)\): (.*)`)

// AddRestart records r as the last paragraph of the game's Note. Its own note has no blank line.
func (g *Game) AddRestart(r Restart) {
	if g.Note != "" {
		g.Note += "\n\n"
	}
	g.Note += fmt.Sprintf("%s (%s): %s", restartHeadings[r.Side], r.Ending, r.Note)
}

// Restarts returns what [Game.AddRestart] recorded.
func (g *Game) Restarts() (restarts []Restart) {
	if g.Note == "" {
		return nil
	}
	for paragraph := range strings.SplitSeq(g.Note, "\n\n") {
		if parts := restartPattern.FindStringSubmatch(paragraph); parts != nil {
			side := game.Black
			if parts[1] == restartHeadings[game.White] {
				side = game.White
			}
			restarts = append(restarts, Restart{side, game.Ending(parts[2]), parts[3]})
		}
	}
	return restarts
}
