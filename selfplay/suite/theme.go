package suite

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/selfplay/grade"
)

// Theme is a kind of problem that is scored apart. A problem's themes follow
// from its position and right moves, so every suite has them.
type Theme string

// The themes. A problem may have several, or none.
const (
	// QuietLimit has at most ten quiet steps left.
	QuietLimit Theme = "quiet-limit"
	// CaptureChoice is a choice among captures.
	CaptureChoice Theme = "capture-choice"
	// Chains has a right move that is a chain of hops, or forces the opponent to allow one.
	Chains Theme = "chains"
	// Blocking has a move that lets one side leave the other without a move, within five plies.
	Blocking Theme = "blocking"
	// FarRank has a right move to or from the mover's far rank.
	FarRank Theme = "far-rank"
	// Opening has 17 pieces or more.
	Opening Theme = "opening"
)

// themes lists all themes.
func themes() []Theme { return []Theme{QuietLimit, CaptureChoice, Chains, Blocking, FarRank, Opening} }

func (t Theme) validate() error {
	if t == "" || slices.Contains(themes(), t) {
		return nil
	}
	accepted := strings.ReplaceAll(strings.Trim(fmt.Sprint(themes()), "[]"), " ", ", ")
	return fmt.Errorf("there is no theme %.40q (accepted: %s)", string(t), accepted)
}

const nearLimitSteps = 10

// has reports whether the problem is of a theme.
func (p Problem) has(t Theme) bool { return t.fits(p.Position, p.Right) }

// fits reports whether p has the theme if these are its right moves. Given all
// legal moves, it says cheaply whether p is worth solving.
func (t Theme) fits(p game.Position, right []game.Move) bool {
	switch t {
	case QuietLimit:
		return p.StepsLeft() <= nearLimitSteps
	case CaptureChoice:
		return p.Jumpers() != 0
	case Chains:
		return slices.ContainsFunc(right, func(m game.Move) bool { return m.Taken().Count() > 1 || forcesChain(p.Play(m)) })
	case Blocking:
		const plies = 5
		return blocks(p, p.Side(), plies) ||
			slices.ContainsFunc(p.Moves(), func(m game.Move) bool { return blocks(p.Play(m), p.Side().Opponent(), plies-1) })
	case FarRank:
		far := game.Rank((game.Size - 1) * int(p.Side().Opponent()))
		return slices.ContainsFunc(right, func(m game.Move) bool { return far.Has(m.From()) || far.Has(m.To()) })
	case Opening:
		return grade.Phases()[0].Has(p.PieceCount())
	}
	return t == ""
}

// forcesChain reports whether the mover must capture, and can then be answered with a chain.
func forcesChain(p game.Position) bool {
	return p.Jumpers() != 0 && !slices.ContainsFunc(p.Moves(), func(m game.Move) bool {
		return !slices.ContainsFunc(p.Play(m).Moves(), func(reply game.Move) bool { return reply.Taken().Count() > 1 })
	})
}

// blocks reports whether a side can force a win by blocking within so many plies.
func blocks(p game.Position, side game.Side, plies int) bool {
	if result, ending := p.Outcome(); result != game.Unfinished || plies == 0 {
		return ending == game.Blocked && result == side.Wins()
	}
	var scratch [32]game.Move
	chooses := p.Side() == side
	for _, m := range p.AppendMoves(scratch[:0]) {
		if blocks(p.Play(m), side, plies-1) == chooses {
			return chooses
		}
	}
	return !chooses
}
