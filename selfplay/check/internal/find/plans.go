package main

import (
	"cmp"
	"slices"

	"alquerque/game"
	"alquerque/selfplay/check/internal/model"
	"alquerque/selfplay/check/internal/questions"
	"alquerque/solver"
)

// mostPieces is the size of the largest position of a trial.
const mostPieces = 7

const fewestTests, mostTests, controlCount = 24, 40, 60

// kind is a family of positions in which some moves reach a goal and others do not.
type kind struct {
	quiet int
	// captures says that the moves are captures, and equal that they all take as many pieces.
	captures, equal bool
	// saves makes the goal to avoid a loss, and not to win.
	saves bool
	// plies bounds the way to the end of the game: after a right move if the goal is to
	// win, else after every wrong one. If it is zero, material shows the right moves.
	plies int
	// played gives the quiet steps as a list of moves, and not in the FEN.
	played bool
	// blocks makes the game end with an opponent who has pieces, but no move.
	blocks bool
}

type trialPlan struct {
	name     string
	bugs     []model.Bug
	tests    kind
	controls []kind
}

var (
	endingBySteps   = []kind{{plies: 3}}
	endingByCapture = []kind{{plies: 3, captures: true, equal: true}}
)

var trialPlans = []trialPlan{
	{"shorter", []model.Bug{model.LongestOnly, model.LongestOfEachPiece}, kind{captures: true, plies: 3}, endingByCapture},
	{"last-piece", []model.Bug{model.NoPiecesDraws, model.NoMovesDraws}, kind{captures: true, plies: 1}, []kind{{captures: true}}},
	{"block", []model.Bug{model.BlockedDraws, model.NoMovesDraws, model.BlockedEvaluated}, kind{plies: 1, blocks: true}, []kind{{}}},
	{"limit-late", []model.Bug{model.Limit80, model.Limit41}, kind{quiet: 38, plies: 3}, endingBySteps},
	{"limit-lure", []model.Bug{model.Limit80, model.Limit41}, kind{quiet: 38}, []kind{{quiet: 38}, {plies: 3}}},
	{"count-moves", []model.Bug{model.MovesUncounted, model.OnlyBlackCounted}, kind{quiet: 38, played: true}, []kind{{quiet: 38, played: true}, {plies: 3}}},
	{"reset", []model.Bug{model.NoReset}, kind{quiet: 39, captures: true, equal: true, plies: 3}, endingByCapture},
	{"draw-not-loss", []model.Bug{model.LimitLoses}, kind{quiet: 38, saves: true, plies: 2}, endingBySteps},
	{"draw-not-win", []model.Bug{model.LimitWins}, kind{quiet: 38, plies: 3}, endingBySteps},
	{"draw-ahead", []model.Bug{model.DrawEvaluated}, kind{quiet: 38}, []kind{{}, {plies: 3}}},
	{"draw-behind", []model.Bug{model.DrawEvaluated}, kind{quiet: 38, saves: true}, []kind{{}, {plies: 3}}},
	{"last-step", []model.Bug{model.LimitBeforeBlock}, kind{quiet: 39, plies: 1, blocks: true}, endingBySteps},
}

// endsWithin reports whether the mover wins, or else loses, within so many plies.
func endsWithin(p game.Position, plies int, wins bool) bool {
	if result, _ := p.Outcome(); result != game.Unfinished || plies == 0 {
		return !wins && result == p.Side().Opponent().Wins()
	}
	var scratch [32]game.Move
	for _, m := range p.AppendMoves(scratch[:0]) {
		if endsWithin(p.Play(m), plies-1, !wins) == wins {
			return wins
		}
	}
	return !wins
}

// rightMoves returns the moves that reach the goal, given a way to value positions.
func rightMoves(p game.Position, wins bool, value func(game.Position) solver.Value) []game.Move {
	return slices.DeleteFunc(p.Moves(), func(m game.Move) bool {
		after := value(p.Play(m))
		return after == solver.Win || wins && after != solver.Loss
	})
}

// fits reports whether a question, whose right moves are known, is of this kind.
func (k kind) fits(q questions.Question) bool {
	p, moves := q.Position, q.Position.Moves()
	if len(q.Right) == 0 || len(q.Right) == len(moves) || p.Quiet() != k.quiet || moves[0].IsCapture() != k.captures || q.Wins == k.saves {
		return false
	}
	for _, m := range moves {
		if k.equal && m.Taken().Count() != moves[0].Taken().Count() {
			return false
		}
		if k.saves && k.plies > 0 && !slices.Contains(q.Right, m) && !endsWithin(p.Play(m), k.plies-1, true) {
			return false
		}
	}
	return k.saves || endsWithin(p, cmp.Or(k.plies, 3), true) == (k.plies > 0)
}
