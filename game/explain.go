package game

import "fmt"

// brokenRule says why no legal move follows path.
func (p Position) brokenRule(path []Point, markedCapture bool) string {
	from := path[0]
	if result, ending := p.Outcome(); result != Unfinished {
		return fmt.Sprintf("the game is over (%s)", ending)
	}
	switch {
	case p.Other().Has(from):
		return fmt.Sprintf("the piece on %v is %v, and %v is to move", from, p.Side().Opponent(), p.Side())
	case !p.Mover().Has(from):
		return fmt.Sprintf("there is no piece on %v", from)
	case len(path) == 2 && from.Neighbours().Has(path[1]):
		return p.brokenStepRule(from, path[1], markedCapture)
	}
	return p.brokenCaptureRule(path)
}

func (p Position) brokenStepRule(from, to Point, markedCapture bool) string {
	switch {
	case !p.Empty().Has(to):
		return fmt.Sprintf("%v is occupied", to)
	case p.Jumpers() != 0:
		return fmt.Sprintf("a capture must be played, and the piece on %v has one", p.Jumpers().First())
	case !p.walkers().Has(from):
		return "a piece on its far rank makes no quiet step"
	case markedCapture:
		return "it is written as a capture but hops over nothing"
	}
	return "a quiet step may not go backward"
}

func (p Position) brokenCaptureRule(path []Point) string {
	at, enemies, empty := path[0], p.Other(), p.Empty()|path[0].Set()
	for _, to := range path[1:] {
		victim, ok := between(at, to)
		switch {
		case !ok:
			return fmt.Sprintf("no step or hop along a line leads from %v to %v", at, to)
		case !enemies.Has(victim):
			return fmt.Sprintf("there is no enemy on %v to hop over", victim)
		case !empty.Has(to):
			return fmt.Sprintf("%v is occupied", to)
		}
		at, enemies = to, enemies^victim.Set()
	}
	return fmt.Sprintf("the piece must go on hopping from %v", at)
}
