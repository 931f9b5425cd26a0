package alphabeta

import (
	"cmp"
	"math"

	"alquerque/eval"
	"alquerque/game"
)

// pruning holds the unsound shortcuts. Margins are set in units of the weights'
// scale, so they suit any evaluation.
type pruning struct {
	// reductions holds the plies taken off, by depth and number of moves tried.
	reductions [32][16]int8
	// Up to depth deepest, a quiet position this far above beta is not searched.
	margins [8]eval.Score
	deepest int
	// window is the first half-width of an iteration's aspiration window.
	window eval.Score
}

const (
	reductionRate  = 0.75
	marginBase     = 0.5
	marginPerDepth = 0.6
	windowWidth    = 0.25
)

func newPruning(options Options, scale float64) (p pruning) {
	if options.Exact {
		return p
	}
	unit := float64(eval.Piece) * scale
	p.window = max(1, eval.Score(windowWidth*unit))
	p.deepest = len(p.margins) - 1
	for depth := range p.margins {
		p.margins[depth] = eval.Score(cmp.Or(options.Margin, 1) * unit * (marginBase + float64(marginPerDepth*float64(depth))))
	}
	for depth := 2; depth < len(p.reductions); depth++ {
		for tried := range p.reductions[depth] {
			plies := cmp.Or(options.Reduction, 1) * reductionRate * math.Log(float64(depth)) * math.Log(float64(tried+1))
			p.reductions[depth][tried] = int8(min(math.Round(plies), float64(depth-1)))
		}
	}
	return p
}

func (p *pruning) reduction(depth, tried int, m game.Move, principal bool) int {
	if m.IsCapture() {
		return 0
	}
	plies := int(p.reductions[min(depth, len(p.reductions)-1)][min(tried, len(p.reductions[0])-1)])
	if principal {
		return max(0, plies-1)
	}
	return plies
}
