package alphabeta

import (
	"cmp"
	"math"

	"alquerque/eval"
)

// pruning holds the unsound shortcuts. Margins are set in units of the weights'
// scale, so they suit any evaluation.
type pruning struct {
	reductions, principalReductions [32]reductions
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
			p.principalReductions[depth][tried] = max(0, p.reductions[depth][tried]-1)
		}
	}
	return p
}

// reductionsAt returns the reductions of quiet steps. On the principal line they are a ply less.
func (p *pruning) reductionsAt(depth int, principal bool) *reductions {
	if principal {
		return &p.principalReductions[min(depth, len(p.reductions)-1)]
	}
	return &p.reductions[min(depth, len(p.reductions)-1)]
}

// reductions holds the plies taken off a move, by the number of moves tried before it.
type reductions [16]int8

var noReductions reductions

func (r *reductions) after(tried int) int { return int(r[min(tried, len(r)-1)]) }
