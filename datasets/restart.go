package datasets

import (
	"slices"

	"alquerque/game"
	"alquerque/internal/record"
)

// Restart says that an engine hung, crashed or flooded after its last game, and
// was started again for this one. That decides no game.
type Restart struct {
	Side   game.Side
	Ending game.Ending
	// Note gives the cause in its first line, and then the engine's last output.
	Note string
}

// AddRestart records r.
func (g *Game) AddRestart(r Restart) {
	g.Restarted = append(g.Restarted, record.Restart{Side: record.Colours[r.Side], Ending: r.Ending, Note: r.Note})
}

// Restarts returns the engines that were started again before the game.
func (g *Game) Restarts() (restarts []Restart) {
	for _, r := range g.Restarted {
		restarts = append(restarts, Restart{game.Side(slices.Index(record.Colours[:], r.Side)), r.Ending, r.Note})
	}
	return restarts
}
