package view

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/analysis"
)

// Diagram is a board, with Black at the bottom.
type Diagram struct {
	Position game.Position
	// Move, if set, is drawn as an arrow, with the pieces it would take crossed.
	Move    game.Move
	Caption string
}

// Replay is a game that can be stepped through. Its moves must be legal.
type Replay struct {
	Title, Caption string
	Start          game.Position
	Moves          []game.Move
	// Remarks holds comments by ply, counted from zero.
	Remarks map[int]Remark
	// Shown is the number of moves played on the board at first, and in print.
	Shown int
	// Given counts the first moves, which the opening gave and no player chose.
	Given int
	// Ending says how the game ended. If it is empty, the last position is asked.
	Ending string
}

// Puzzle is a board on which the reader tries the moves of its start, which must be
// quiet steps. Only the first of Moves wins, and they are hidden until it is found.
type Puzzle struct {
	Replay
	Solution string
}

// Lines is a list of games, of which one is open at a time.
type Lines []Line

// Line is a row of Lines, and the game that it opens.
type Line struct {
	Label, Comment string
	Replay         Replay
}

// Remark is a comment on a move. Mark, such as "?", is added to the move's name.
type Remark struct{ Mark, Text string }

// spacing is the distance between points in a board's SVG. replay.js knows it too.
const spacing = 20

type spot struct{ X, Y int }

func spotOf(p game.Point) spot { return spot{spacing * p.File(), spacing * (game.Size - 1 - p.Rank())} }

type boardView struct {
	Label               string
	Black, White, Taken []spot
	Arrow               []spot
}

func spots(points game.Points) (list []spot) {
	for p := range points.All() {
		list = append(list, spotOf(p))
	}
	return list
}

func viewOf(p game.Position, m game.Move) boardView {
	shown := boardView{Label: p.String(), Black: spots(p.Pieces(game.Black)), White: spots(p.Pieces(game.White)), Taken: spots(m.Taken())}
	if m != (game.Move{}) {
		for _, at := range m.Path() {
			shown.Arrow = append(shown.Arrow, spotOf(at))
		}
	}
	return shown
}

func (b Diagram) render(r *renderer, w io.Writer) error {
	return r.show(w, "diagram", struct {
		Board   boardView
		Caption string
	}{viewOf(b.Position, b.Move), b.Caption})
}

// frame is a move of a replay and the position after it.
type frame struct {
	Number, Move, FEN string
	Remark
	Given, LastGiven bool
}

type replayView struct {
	Replay
	Board  boardView
	Frames []frame
	// Solution and Tries are set for a puzzle.
	Solution string
	Tries    []game.Move
}

func (b Replay) render(r *renderer, w io.Writer) error { return r.show(w, "replay", b.view()) }

func (b Puzzle) render(r *renderer, w io.Writer) error {
	shown := b.view()
	shown.Solution, shown.Tries = b.Solution, b.Start.Moves()
	slices.SortFunc(shown.Tries, func(a, b game.Move) int { return strings.Compare(a.String(), b.String()) })
	return r.show(w, "replay", shown)
}

func (b Lines) render(r *renderer, w io.Writer) error {
	r.lists++
	return r.show(w, "lines", struct {
		Number int
		Lines  Lines
	}{r.lists, b})
}

func (b Replay) view() replayView {
	b.Shown = max(0, min(b.Shown, len(b.Moves)))
	board, frames := viewOf(b.Start, game.Move{}), make([]frame, len(b.Moves))
	p := b.Start
	for ply, m := range b.Moves {
		frames[ply] = frame{Move: m.String(), Remark: b.Remarks[ply], Given: ply < b.Given, LastGiven: ply == b.Given-1}
		if ply == 0 || p.Side() == game.Black {
			frames[ply].Number = format.MoveNumber(b.Start, ply)
		}
		p = p.Play(m)
		if frames[ply].FEN = p.String(); ply+1 == b.Shown {
			board = viewOf(p, m)
		}
	}
	if result, ending := p.Outcome(); b.Ending == "" && result != game.Unfinished {
		b.Ending = Ending(&datasets.Game{Start: p, Result: result, Ending: ending})
	}
	return replayView{Replay: b, Board: board, Frames: frames}
}

// Ending says in a sentence how a game ended.
func Ending(g *datasets.Game) string {
	switch {
	case g.Result == game.Unfinished:
		return "The game was not finished."
	case g.Ending == game.QuietLimit:
		return fmt.Sprintf("The game is drawn, after %s in a row without a capture.", format.Plural(g.Start.Rules().Limit(), "step"))
	case g.Result == game.Draw:
		return fmt.Sprintf("The game is drawn by %s.", g.Ending)
	}
	winner := game.Black
	if g.Result == game.WhiteWins {
		winner = game.White
	}
	if cause, ok := defeats[g.Ending]; ok {
		return fmt.Sprintf("%s wins: %s %s.", format.Side(winner), format.Side(winner.Opponent()), cause)
	}
	return fmt.Sprintf("%s wins by %s.", format.Side(winner), g.Ending)
}

// defeats says what happened to the loser.
var defeats = map[game.Ending]string{
	game.NoPieces: "has no pieces left", game.Blocked: "cannot move", datasets.Resignation: "resigned",
	datasets.OutOfTime: "ran out of time", datasets.IllegalMove: "played an illegal move",
	datasets.Crash: "crashed", datasets.Hang: "stopped answering", datasets.Flood: "flooded its output",
}

// Annotated returns an analysed game, opened where the players took over or else where it turned.
func Annotated(record *datasets.Game, g analysis.Game) Replay {
	replay := Replay{Start: g.Start, Moves: g.Moves(), Remarks: map[int]Remark{}, Shown: g.OpensAt(), Given: g.OpeningPlies, Ending: Ending(record)}
	for i, ply := range g.Plies {
		replay.Remarks[i] = Remark{Mark: string(ply.Mark), Text: ply.Comment}
	}
	return replay
}

// GameTitle names a game's players and its result.
func GameTitle(g *datasets.Game) string {
	return GamePlayers(g) + ": " + format.Outcome(g.Result, g.Ending)
}

// GamePlayers names a game's players, with their colours.
func GamePlayers(g *datasets.Game) string {
	player := func(side game.Side) string {
		if name := g.Player(side); name != "" && name != format.Side(side) {
			return fmt.Sprintf("%s (%s)", name, format.Side(side))
		}
		return format.Side(side)
	}
	return player(game.Black) + " against " + player(game.White)
}
