package datasets

import (
	"fmt"
	"hash/fnv"
	"iter"
	"time"

	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/rng"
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
	// Tags holds what else an imported game's file said about it.
	Tags Tags
	// Details holds what only some games have, such as [Game.Restarts].
	record.Details
}

// Search is what a player reported and spent on one move.
type Search struct {
	// Score is for the mover, in hundredths of a piece. It counts only if Scored.
	Score  int32
	Scored bool
	Nodes  int64
	Time   time.Duration
}

// The endings that the board does not decide. All but the first three are forfeits.
const (
	Agreement    game.Ending = "agreement"
	Resignation  game.Ending = record.Resignation
	Adjudication game.Ending = "adjudication" // the referee gave the result
	Crash        game.Ending = record.Crash
	Hang         game.Ending = record.Hang
	Flood        game.Ending = record.Flood
	IllegalMove  game.Ending = record.IllegalMove
	OutOfTime    game.Ending = record.OutOfTime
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

// VisitsAt returns the visit counts of the tree search that chose a ply's move, or nil.
// There is one for each legal move, in the order of [game.Move.Compare].
func (g *Game) VisitsAt(ply int) []int32 {
	if ply >= len(g.Visits) {
		return nil
	}
	return g.Visits[ply]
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

// MovesHash is equal for games with the same start and moves, whoever played them.
func (g *Game) MovesHash() uint64 {
	hash := rng.Derive(g.Start.Key(), uint64(g.Start.Quiet()))
	for _, m := range g.Moves {
		hash = rng.Mix(hash + (uint64(m.Taken())<<16 | uint64(m.From())<<8 | uint64(m.To())))
	}
	return hash
}

// PairHash recognises a pair that was played before. It covers the games' starts,
// moves, players and results, but not where their openings end. It is a sum over
// the games, so their order does not matter and it can be taken a game at a time.
func PairHash(games ...*Game) (hash uint64) {
	for _, g := range games {
		hash += rng.Derive(g.MovesHash(), nameHash(g.Black), nameHash(g.White), uint64(g.Result))
	}
	return hash
}

func nameHash(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return hash.Sum64()
}

// Check replays the game, and reports the first move that is not legal or a
// result that does not fit the board.
func (g *Game) Check() error {
	if err := g.checkShape(); err != nil {
		return err
	}
	p := g.Start
	for ply, m := range g.Moves {
		if !p.Legal(m) {
			_, cause := p.ParseMove(m.String())
			if cause == nil {
				cause = fmt.Errorf("%v is not legal here", m)
			}
			return fmt.Errorf("ply %d: %w", ply+1, cause)
		}
		if err := record.CheckVisits(p, g.VisitsAt(ply)); err != nil {
			return fmt.Errorf("ply %d: %w", ply+1, err)
		}
		p = p.Play(m)
	}
	return g.checkResult(p)
}

func (g *Game) checkShape() error {
	switch {
	case g.ID < 0 || g.Pair < 0:
		return fmt.Errorf("the id is %d and the pair is %d, but neither may be negative", g.ID, g.Pair)
	case g.Start == game.Position{}:
		return fmt.Errorf("there is no start position")
	case g.OpeningPlies < 0 || g.OpeningPlies > len(g.Moves):
		return fmt.Errorf("the opening has %d plies, but the game has %d", g.OpeningPlies, len(g.Moves))
	case len(g.Searches) != 0 && len(g.Searches) != len(g.Moves):
		return fmt.Errorf("there are %d searches for %d moves", len(g.Searches), len(g.Moves))
	case len(g.Visits) != 0 && len(g.Visits) != len(g.Moves):
		return fmt.Errorf("there are %d lists of visits for %d moves", len(g.Visits), len(g.Moves))
	}
	return record.Check(&g.Details)
}

func (g *Game) checkResult(final game.Position) error {
	result, ending := final.Outcome()
	if result != game.Unfinished {
		if g.Result != result || g.Ending != ending {
			return fmt.Errorf("the result contradicts the board: it is given as %s, but the moves end in %s",
				describeOutcome(g.Result, g.Ending), describeOutcome(result, ending))
		}
		return nil
	}
	fits := false
	switch won := g.Result == game.BlackWins || g.Result == game.WhiteWins; {
	case g.Ending == "":
		fits = g.Result == game.Unfinished
	case g.Ending == Agreement:
		fits = g.Result == game.Draw
	case g.Ending == Adjudication:
		fits = won || g.Result == game.Draw
	case g.Ending == Resignation, g.Forfeited():
		fits = won
	case g.Ending == game.NoPieces, g.Ending == game.Blocked, g.Ending == game.QuietLimit:
		return fmt.Errorf("the result contradicts the board: it is given as %s, but the game goes on in %v",
			describeOutcome(g.Result, g.Ending), final)
	default:
		return fmt.Errorf("%.40q is not an ending (accepted: no-pieces, blocked, quiet-limit, agreement, resignation, adjudication, time, crash, hang, flood, illegal-move)", g.Ending)
	}
	if !fits {
		return fmt.Errorf("the result %q does not fit the ending %q", g.Result, g.Ending)
	}
	return nil
}

func describeOutcome(result game.Result, ending game.Ending) string {
	text := [...]string{"unfinished", "a win for Black", "a win for White", "a draw"}[result&3]
	if ending != "" {
		text += fmt.Sprintf(" (%.40s)", ending)
	}
	return text
}
