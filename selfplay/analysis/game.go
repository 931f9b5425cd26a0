package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/solver"
)

// Game is the analysis of a game.
type Game struct {
	Start game.Position `json:"start"`
	Plies []Ply         `json:"plies"`
	// OpeningPlies counts the first moves, which the opening gave and no player chose.
	OpeningPlies int `json:"opening_plies"`
	// Turn is the index in Plies of the move that is proved to be the players' last to
	// change the outcome, or -1.
	Turn int `json:"turn"`
	// Verdict says where the game turned, as far as that is proved, and what is not known.
	Verdict string `json:"verdict"`
}

// Ply is a move of a game. Its score and values are for the side that played it.
type Ply struct {
	Move game.Move `json:"move"`
	// Score is the search's estimate after the move, in hundredths of a piece.
	Score  eval.Score   `json:"score"`
	Before solver.Value `json:"value_before"`
	After  solver.Value `json:"value_after"`
	// Given says that the opening gave the move. It is then never a mistake.
	Given bool `json:"given,omitempty"`
	// Mark, Comment and Better are set for a mistake. Better is a line to play instead.
	Mark    Mark        `json:"mark,omitempty"`
	Comment string      `json:"comment,omitempty"`
	Better  []game.Move `json:"better,omitempty"`
}

// Mark says how sure a mistake is.
type Mark string

// The marks.
const (
	Proved    Mark = "??"
	Suspected Mark = "?"
)

// Legend explains the marks to a reader.
const Legend = "A move marked ?? is proved to give up a win or a draw. One marked ? only looks like a mistake to the search."

// Game analyses legal moves from start, all of which the players chose.
func (a *Analyst) Game(ctx context.Context, start game.Position, moves []game.Move) Game {
	return a.Recorded(ctx, &datasets.Game{Start: start, Moves: moves})
}

// Recorded analyses a game, and blames no player for the moves that its opening gave.
func (a *Analyst) Recorded(ctx context.Context, record *datasets.Game) Game {
	start, moves := record.Start, record.Moves
	g := Game{Start: start, Plies: make([]Ply, len(moves)), OpeningPlies: record.OpeningPlies}
	a.oracle.Reset() // so that the verdict does not depend on what was analysed before
	values := a.proveGame(ctx, record)
	results := courseOf(start, values)
	// standing is the last known result, unless a move since then is suspected.
	standing := game.Unfinished
	next, before := start, a.search(ctx, start, a.options.Nodes)
	for i, m := range moves {
		p, best, hoped := next, before.Move, before.Score
		next = p.Play(m)
		before = a.search(ctx, next, a.options.Nodes)
		ply := Ply{Move: m, Score: -before.Score, Before: values[i], After: values[i+1].Opposite(), Given: i < g.OpeningPlies}
		standing = cmp.Or(results[i], standing)
		hopeless := standing == p.Side().Opponent().Wins()
		switch known := ply.Before != solver.Unknown && ply.After != solver.Unknown; {
		case ply.Given:
		case known && ply.After < ply.Before:
			ply.Mark, ply.Better = Proved, shorten(a.line(ctx, p))
			ply.Comment = fmt.Sprintf("%s turns a %v into a %v.", format.Side(p.Side()), ply.Before, ply.After)
			if len(ply.Better) > 0 {
				ply.Comment += fmt.Sprintf(" %v %ss.", ply.Better[0], ply.Before)
			}
		case !known && ply.After != solver.Win && !hopeless && best != m && dropsFar(hoped, ply.Score):
			// The drop may only be the search seeing further, so look as far after the other move.
			if score, line := a.try(ctx, p, best, a.options.Nodes); dropsFar(score, ply.Score) && a.value(ctx, p.Play(best)) != solver.Win {
				ply.Mark, ply.Better, standing = Suspected, shorten(line), game.Unfinished
				ply.Comment = fmt.Sprintf("The search prefers %v (%s for %s) to this (%s).", best, ScoreText(score), format.Side(p.Side()), ScoreText(ply.Score))
			}
		}
		g.Plies[i] = ply
	}
	g.conclude(results)
	return g
}

// dropsFar reports a loss of most of a piece, in a game that is not yet decided.
func dropsFar(from, to eval.Score) bool {
	const decided, far = 2 * eval.Piece, eval.Piece * 8 / 10
	clamp := func(s eval.Score) eval.Score { return max(-decided, min(s, decided)) }
	return clamp(from)-clamp(to) >= far
}

// proveGame searches only from where the players took over, and looks up the values before that.
func (a *Analyst) proveGame(ctx context.Context, g *datasets.Game) []solver.Value {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	all := a.oracle.Game(ended, g.Start, g.Moves)
	start, moves, values := g.After(g.OpeningPlies), g.Moves[g.OpeningPlies:], all[g.OpeningPlies:]
	a.withGrowingEffort(ctx, func(ctx context.Context, oracle *solver.Oracle) bool {
		for ply, value := range oracle.Game(ctx, start, moves) {
			values[ply] = cmp.Or(values[ply], value) // a pass that the deadline cuts short knows less
		}
		inferForward(g, all)
		return !slices.Contains(values, solver.Unknown)
	})
	return all
}

// inferForward passes a value on where every move keeps it.
func inferForward(g *datasets.Game, values []solver.Value) {
	for ply, p := range g.Positions() {
		if values[ply] == solver.Loss || len(p.Moves()) == 1 {
			values[ply+1] = cmp.Or(values[ply+1], values[ply].Opposite())
		}
	}
}

// Side returns the side that played a ply.
func (g Game) Side(ply int) game.Side { return g.Start.Side() ^ game.Side(ply&1) }

// OpensAt returns how many moves a board should show at first: up to where the
// players took over, or without a given opening, up to the turning point.
func (g Game) OpensAt() int { return cmp.Or(g.OpeningPlies, g.Turn+1) }

// Moves returns the moves that were played.
func (g Game) Moves() []game.Move {
	moves := make([]game.Move, len(g.Plies))
	for i, ply := range g.Plies {
		moves[i] = ply.Move
	}
	return moves
}

// Annotations returns the game's marks, comments and better lines for PDN.
func (g Game) Annotations() []gamefile.Annotation {
	notes := make([]gamefile.Annotation, len(g.Plies))
	for i, ply := range g.Plies {
		notes[i] = gamefile.Annotation{Glyph: string(ply.Mark), Comment: ply.Comment}
		switch {
		case i == g.OpeningPlies-1:
			notes[i].Comment = "Given. The opening ends, and the players take over."
		case ply.Given:
			notes[i].Comment = "Given."
		case i == g.Turn:
			notes[i].Comment += " This is the turning point."
		}
		if len(ply.Better) > 0 {
			notes[i].Variations = []gamefile.Variation{{Moves: ply.Better}}
		}
	}
	return notes
}
