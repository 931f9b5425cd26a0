package strategy

import (
	"cmp"
	"context"
	"slices"

	"alquerque/alphabeta"
	"alquerque/game"
	"alquerque/solver"
)

// HowToPlay is what the opening book proves about the start. No game enters it.
type HowToPlay struct {
	FirstMoves []Variation `json:"first_moves"`
	// Defences are White's first free choices against the winning move.
	Defences []Variation `json:"defences"`
	// Traps has, for each defence, Black's first chance to spoil the win.
	Traps []Variation `json:"traps"`
}

// Variation is a move from the book, and play after it.
type Variation struct {
	// After leads from the start to Move.
	After []game.Move `json:"after"`
	Move  game.Move   `json:"move"`
	// Value is for the side that plays Move.
	Value solver.Value `json:"value"`
	// Winning lists Black's winning answers to a defence, or the moves to play instead of a trap.
	Winning []game.Move `json:"winning,omitempty"`
	// Line follows Move, and keeps its value. Searched follows Line, and is not proved.
	Line     []game.Move `json:"line"`
	Searched []game.Move `json:"searched,omitempty"`
}

// proved returns the moves from the start to the end of Line.
func (v Variation) proved() []game.Move { return slices.Concat(v.After, []game.Move{v.Move}, v.Line) }

func playedOut(p game.Position, moves []game.Move) game.Position {
	for _, m := range moves {
		p = p.Play(m)
	}
	return p
}

// howToPlay returns nil if the book does not serve these rules.
func howToPlay(s stage, rules game.Rules) *HowToPlay {
	book, start, h := solver.OpeningBook(), rules.Start(), &HowToPlay{}
	if book.Value(start) != solver.Win {
		return nil
	}
	for _, m := range book.Moves(start) {
		h.FirstMoves = append(h.FirstMoves, Variation{After: []game.Move{}, Move: m.Move, Value: m.Value})
	}
	slices.SortStableFunc(h.FirstMoves, func(a, b Variation) int { return cmp.Compare(b.Value, a.Value) })
	var path []game.Move
	p := start
	for p.Side() == game.Black || len(p.Moves()) == 1 {
		best := book.BestMove(p).Move
		path, p = append(path, best), p.Play(best)
	}
	for _, m := range book.Moves(p) {
		defence := Variation{After: path, Move: m.Move, Value: m.Value, Winning: winningMoves(book, p.Play(m.Move))}
		h.Defences = append(h.Defences, defence)
	}
	slices.SortFunc(h.Defences, func(a, b Variation) int { return cmp.Compare(a.Move.String(), b.Move.String()) })
	for _, defence := range h.Defences {
		if trap, found := firstTrap(book, start, defence.proved()); found {
			h.Traps = append(h.Traps, trap)
		}
	}
	for _, list := range [][]Variation{h.FirstMoves, h.Defences, h.Traps} {
		s.each(len(list), false, func(proving context.Context, oracle *solver.Oracle, i int) {
			v := &list[i]
			v.Line = oracle.Line(proving, playedOut(start, v.proved()))
			v.Searched = searchedLine(s.ctx, playedOut(start, v.proved()))
		})
	}
	return h
}

// winningMoves has the move of the book's strategy first.
func winningMoves(book *solver.Book, p game.Position) []game.Move {
	winning := []game.Move{book.BestMove(p).Move}
	for _, m := range book.Moves(p) {
		if m.Value == solver.Win && m.Move != winning[0] {
			winning = append(winning, m.Move)
		}
	}
	return winning
}

// firstTrap follows the book to Black's first choice that matters. Of the wrong moves
// there it takes the worst, among those that leave nothing to capture if there are any.
func firstTrap(book *solver.Book, start game.Position, path []game.Move) (Variation, bool) {
	for len(path) < book.Plies() {
		p := playedOut(start, path)
		wrong := slices.DeleteFunc(book.Moves(p), func(m solver.MoveValue) bool { return m.Value == solver.Win })
		if p.Side() == game.White || len(wrong) == 0 {
			path = append(path, book.BestMove(p).Move)
			continue
		}
		attackers := func(m solver.MoveValue) int { return p.Play(m.Move).Jumpers().Count() }
		trap := slices.MinFunc(wrong, func(a, b solver.MoveValue) int {
			return cmp.Or(attackers(a)-attackers(b), cmp.Compare(a.Value, b.Value))
		})
		return Variation{After: path, Move: trap.Move, Value: trap.Value, Winning: winningMoves(book, p)}, true
	}
	return Variation{}, false
}

// searchedLine shows how play may go on where the proof has no line, and stops between exchanges.
func searchedLine(ctx context.Context, p game.Position) (line []game.Move) {
	const plies = 10
	searcher := alphabeta.New(alphabeta.Options{HashBytes: 1 << 18})
	for len(p.Moves()) > 0 && (len(line) < plies || p.Jumpers() != 0) && ctx.Err() == nil {
		m := searcher.Search(ctx, p, alphabeta.Limits{Nodes: searchNodes}).Move
		line, p = append(line, m), p.Play(m)
	}
	return line
}
