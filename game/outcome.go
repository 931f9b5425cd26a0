package game

import (
	"fmt"
	"strings"
)

// Side is a player's colour.
type Side uint8

// Black moves first and heads for rank 5.
const (
	Black Side = iota
	White
)

// Opponent returns the other side.
func (s Side) Opponent() Side { return s ^ 1 }

// Wins returns the result in which s has won.
func (s Side) Wins() Result { return BlackWins + Result(s) }

func (s Side) String() string { return s.Wins().String() }

// forward is +1 for the side that moves up the board and -1 for the other.
func (s Side) forward() int { return 1 - 2*int(s) }

func (s Side) farRank() Points { return firstRank << (24 * uint(s.Opponent()) & 31) }

// Result says who won a game.
type Result uint8

// The zero Result belongs to a game that is not over.
const (
	Unfinished Result = iota
	BlackWins
	WhiteWins
	Draw
)

var resultNames = [...]string{"unfinished", "black", "white", "draw"}

func (r Result) String() string { return resultNames[r&3] }

// Score returns what the result is worth to a side: 1 for a win, 0 for a loss,
// and one half otherwise.
func (r Result) Score(s Side) float64 {
	switch r {
	case s.Wins():
		return 1
	case s.Opponent().Wins():
		return 0
	}
	return 0.5
}

// MarshalText writes "black", "white", "draw" or "unfinished".
func (r Result) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what MarshalText writes, in any case.
func (r *Result) UnmarshalText(text []byte) error {
	for i, name := range resultNames {
		if strings.EqualFold(string(text), name) {
			*r = Result(i)
			return nil
		}
	}
	return fmt.Errorf("%s is not a result (accepted: black, white, draw, unfinished)", excerpt(string(text)))
}

// Ending says why a game is over. It is empty while the game goes on.
type Ending string

// The endings that the board decides.
const (
	NoPieces   Ending = "no-pieces"
	Blocked    Ending = "blocked"
	QuietLimit Ending = "quiet-limit"
)

// Outcome returns the result on the board and its cause, or Unfinished. A last
// allowed step that leaves the opponent without a move wins.
func (p Position) Outcome() (Result, Ending) {
	switch {
	case p.Mover() == 0:
		return p.Side().Opponent().Wins(), NoPieces
	case !p.CanMove():
		return p.Side().Opponent().Wins(), Blocked
	case p.StepsLeft() <= 0:
		return Draw, QuietLimit
	}
	return Unfinished, ""
}
