package datasets

import (
	"iter"
	"time"

	"alquerque/game"
	"alquerque/internal/record"
)

// Game is the record of one game, and one row of a dataset.
type Game struct {
	// ID numbers the games of a run from zero.
	ID int64
	// Pair is shared by the two games that play one opening with colours swapped.
	// A game without a partner has a Pair of its own.
	Pair int64
	// Black and White are the players' names.
	Black, White string
	// Start is the position before Moves.
	Start game.Position
	// Moves holds the opening, then the moves that the players chose.
	Moves []game.Move
	// OpeningPlies is the number of Moves that were given, not chosen.
	OpeningPlies int
	// Searches is empty, or has an entry for each of Moves. The opening's are zero.
	Searches []Search
	Result   game.Result
	Ending   game.Ending
	// Note holds the cause of a forfeit and the engine's last output.
	Note string
}

// Search is what a player reported and spent on one move.
type Search struct {
	// Score is for the mover, in hundredths of a piece. It counts only if Scored.
	Score  int32
	Scored bool
	Nodes  int64
	Time   time.Duration
}

// The endings that the board does not decide. All but the first two are forfeits.
const (
	Agreement   game.Ending = "agreement"
	Resignation game.Ending = "resignation"
	Crash       game.Ending = record.Crash
	Hang        game.Ending = record.Hang
	Flood       game.Ending = record.Flood
	IllegalMove game.Ending = record.IllegalMove
	OutOfTime   game.Ending = record.OutOfTime
)

// Forfeited reports whether the loser failed instead of being beaten.
func (g *Game) Forfeited() bool {
	switch g.Ending {
	case Crash, Hang, Flood, IllegalMove, OutOfTime:
		return true
	}
	return false
}

// Player returns the name of a side's player.
func (g *Game) Player(side game.Side) string {
	if side == game.Black {
		return g.Black
	}
	return g.White
}

// Positions yields each ply's number and the position before its move.
func (g *Game) Positions() iter.Seq2[int, game.Position] {
	return func(yield func(int, game.Position) bool) {
		p := g.Start
		for ply, m := range g.Moves {
			if !yield(ply, p) {
				return
			}
			p = p.Play(m)
		}
	}
}

// After returns the position after the first plies moves.
func (g *Game) After(plies int) game.Position {
	p := g.Start
	for _, m := range g.Moves[:plies] {
		p = p.Play(m)
	}
	return p
}

// Final returns the position after the last move.
func (g *Game) Final() game.Position { return g.After(len(g.Moves)) }
