package openings

import (
	"context"
	"iter"
	"maps"
	"slices"

	"alquerque/game"
	"alquerque/internal/parallel"
)

// verdicts judges a walker's candidates on several cores.
//
// Where a walk goes next depends on each verdict, so the candidates to come can only
// be guessed. A copy of the walker runs ahead, and takes each as accepted. A wrong guess
// spoils little: all walks draw from one stream of random numbers, so the walker soon
// starts one at the same place as the copy did. What the copy missed is judged when it is met.
type verdicts struct {
	workers int
	judge   judge
	asked   int

	// next and stop are set once the copy runs. It has got as far as draws.
	next  func() (verdict, error, bool)
	stop  func()
	draws int
	known map[game.Position]bool
}

type verdict struct {
	position game.Position
	draws    int
	accepted bool
}

// judgedAlone spares a caller who wants few openings the cost of looking ahead.
const judgedAlone = 32

// accepts reports whether the walker's position is an opening of its kind.
func (v *verdicts) accepts(w *walker) bool {
	if w.accepts == nil {
		return true
	}
	v.asked++
	if v.asked == judgedAlone && v.workers > 1 {
		v.known = map[game.Position]bool{}
		v.next, v.stop = iter.Pull2(judgeAhead(*w, v.workers))
	}
	for v.next != nil && v.draws < w.draws {
		ahead, _, ok := v.next()
		if !ok {
			break
		}
		v.known[ahead.position], v.draws = ahead.accepted, ahead.draws
	}
	if accepted, ok := v.known[w.position]; ok {
		return accepted
	}
	return w.accepts(&v.judge, w.position)
}

func (v *verdicts) close() {
	if v.stop != nil {
		v.stop()
	}
}

// judgeAhead yields the verdict on each candidate of a copy of a walker, and no error.
func judgeAhead(scout walker, workers int) iter.Seq2[verdict, error] {
	scout.line, scout.moves, scout.seen = slices.Clone(scout.line), slices.Clone(scout.moves), maps.Clone(scout.seen)
	candidates := func(yield func(verdict, error) bool) {
		for yield(verdict{position: scout.position, draws: scout.draws}, nil) {
			scout.restart()
			if !scout.next() {
				return
			}
		}
	}
	accepts := scout.accepts
	return parallel.Ordered(context.Background(), workers, candidates, func() parallel.Worker[verdict, verdict] {
		j := new(judge)
		return parallel.Worker[verdict, verdict]{Do: func(_ context.Context, v verdict) (verdict, error) {
			v.accepted = accepts(j, v.position)
			return v, nil
		}}
	})
}
