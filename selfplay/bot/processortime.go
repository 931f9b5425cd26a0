package bot

import (
	"time"

	"alquerque/internal/cputime"
)

// ProcessorTime runs work, which asks player for moves, and returns the processor time
// that the player spent: that of this thread, or of an external engine's processes.
// Call NewGame first, which starts an engine. Off Linux it is the time on the clock.
func ProcessorTime(player Player, work func()) time.Duration {
	if e, ok := player.(*external); ok && e.engine != nil {
		return cputime.OfProgram(e.engine.PID(), work)
	}
	return cputime.OfThread(work)
}
