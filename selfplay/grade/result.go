package grade

import (
	"fmt"

	"alquerque/game"
	"alquerque/solver"
	"alquerque/stats"
)

// Result holds the grades of the bots in some games.
type Result struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Games were graded, out of AllGames.
	Games       int `json:"games"`
	AllGames    int `json:"all_games"`
	TablePieces int `json:"table_pieces"`
	// MaxPieces, unless zero, is the most pieces of a position that was graded.
	MaxPieces int   `json:"max_pieces,omitempty"`
	Bots      []Bot `json:"bots"`
}

// Bot is one player's grade.
type Bot struct {
	Name  string `json:"name"`
	Games int    `json:"games"`
	Rate
	Phases []PhaseRate `json:"phases"`
	// Won counts the finished games in which the bot had a won position, and
	// Converted those of them that it won.
	Won        int64       `json:"won_positions"`
	Converted  int64       `json:"converted"`
	Conversion stats.Share `json:"conversion"`
	Worst      []Mistake   `json:"worst"`
}

// Rate describes a bot's decisions: the moves where it had a choice, in a
// position that was not already lost.
type Rate struct {
	// Decisions were valued, and Unknown counts those that were not.
	Decisions    int64   `json:"decisions"`
	Unknown      int64   `json:"unknown"`
	UnknownShare float64 `json:"unknown_share"`
	// Skipped counts the unknown ones that had too many pieces, whatever was played.
	// For the other unknown ones a proof failed.
	Skipped  int64 `json:"skipped"`
	Mistakes int64 `json:"mistakes"`
	// Bounds holds the mistakes per 100 if no unknown decision is one, and if all are.
	Bounds Bounds `json:"per_100_bounds"`
	// Per100 is the mistakes per 100 valued decisions. Whether a proof fails can depend
	// on the move, so the interval counts failures as right moves at its lower end
	// and as mistakes at its upper end.
	Per100     stats.Share `json:"per_100"`
	WinToDraw  KindRate    `json:"win_to_draw"`
	WinToLoss  KindRate    `json:"win_to_loss"`
	DrawToLoss KindRate    `json:"draw_to_loss"`
}

// Bounds are the least and the most that a rate can be in the graded games.
type Bounds struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// KindRate counts one kind of mistake, and gives it per 100 of all decisions.
type KindRate struct {
	Mistakes int64       `json:"mistakes"`
	Per100   stats.Share `json:"per_100"`
}

// PhaseRate is the Rate of one phase.
type PhaseRate struct {
	Phase
	Rate
}

// Phase is a stage of the game, by the pieces of both sides together.
type Phase struct {
	Name      string `json:"phase"`
	MinPieces int    `json:"min_pieces"`
	MaxPieces int    `json:"max_pieces"`
}

var phases = [...]Phase{{"opening", 17, 24}, {"middlegame", 9, 16}, {"endgame", 1, 8}}

// Phases returns the stages in the order of play. Grades, suites and reports all use them.
func Phases() [3]Phase { return phases }

// Has reports whether a position with this many pieces is in the phase.
func (p Phase) Has(pieces int) bool { return p.MinPieces <= pieces && pieces <= p.MaxPieces }

func (p Phase) String() string {
	if p.MinPieces == 1 {
		return fmt.Sprintf("%s (up to %d pieces)", p.Name, p.MaxPieces)
	}
	return fmt.Sprintf("%s (%d-%d pieces)", p.Name, p.MinPieces, p.MaxPieces)
}

// Mistake is a move that lost value.
type Mistake struct {
	Dataset string `json:"dataset"`
	Game    int64  `json:"game"`
	// Ply is the number of moves before it in the game.
	Ply      int           `json:"ply"`
	Position game.Position `json:"fen"`
	Played   game.Move     `json:"played"`
	// Before and After are for the bot.
	Before solver.Value `json:"before"`
	After  solver.Value `json:"after"`
	// Right holds the moves proved to keep the value.
	Right []game.Move `json:"right"`
	// Punished says that the game ended below Before.
	Punished bool `json:"punished"`
	// Times is how often the bot made this mistake, mirrored or not.
	Times int `json:"times"`
}
