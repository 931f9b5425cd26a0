package questions

import "alquerque/game"

// OnFarRank reports whether a piece of this side has reached its far rank.
func OnFarRank(side game.Side, at game.Point) bool { return at.Rank() == 4*int(side.Opponent()) }

// RuleOf names the check that allows a step or a single hop. Its set makes each of them the only legal move.
func RuleOf(side game.Side, from, to game.Point) string {
	switch isHop := !from.Neighbours().Has(to); {
	case isHop && OnFarRank(side, from):
		return "capture-far-rank"
	case isHop:
		return "capture-directions"
	case from.Rank() == to.Rank():
		return "step-sideways"
	case from.File() == to.File():
		return "step-forward"
	}
	return "step-diagonal"
}

// HasEveryStep reports whether the mover may step forward, diagonally and sideways.
func HasEveryStep(p game.Position) bool {
	kinds := map[string]bool{}
	for _, m := range p.Moves() {
		kinds[RuleOf(p.Side(), m.From(), m.To())] = true
	}
	return kinds["step-forward"] && kinds["step-diagonal"] && kinds["step-sideways"]
}

// OtherToMove returns the same board with the other side to move.
func OtherToMove(p game.Position) game.Position {
	return p.Rules().Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side().Opponent(), p.Quiet())
}
