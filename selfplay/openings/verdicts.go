package openings

import (
	"slices"
	"sync/atomic"

	"alquerque/game"
	"alquerque/internal/parallel"
)

// verdicts judges a walker's candidates on several cores.
//
// Where a walk goes next depends on each verdict, so the candidates to come can only
// be guessed. A copy of the walker runs ahead, and takes each that has no verdict
// yet as accepted. A wrong guess spoils little: all walks draw from one stream of
// random numbers, so the walker soon starts one at the same place as the copy did.
type verdicts struct {
	workers int
	judges  []*judge
	known   map[game.Position]bool
	// asked keeps the look-ahead short for a caller that wants few openings.
	asked int
}

// candidatesAhead is how far the copy runs ahead for each worker beyond the first.
const candidatesAhead = 48

// accepts reports whether the walker's position is an opening of its kind.
func (v *verdicts) accepts(w *walker) bool {
	if w.accepts == nil {
		return true
	}
	v.asked++
	if _, ok := v.known[w.position]; !ok {
		v.judgeAhead(*w)
	}
	return v.known[w.position]
}

func (v *verdicts) judgeAhead(scout walker) {
	scout.line, scout.moves = slices.Clone(scout.line), slices.Clone(scout.moves)
	scout.seenBefore, scout.seen = scout.seen, map[uint64]struct{}{}
	var candidates []game.Position
	for range min(v.asked, 1+(v.workers-1)*candidatesAhead) {
		accepted, judged := v.known[scout.position]
		if !judged {
			candidates = append(candidates, scout.position)
		}
		if accepted || !judged {
			scout.restart()
		}
		if !scout.next() {
			break
		}
	}

	for len(v.judges) < min(v.workers, len(candidates)) {
		v.judges = append(v.judges, new(judge))
	}
	accepted := make([]bool, len(candidates))
	var taken atomic.Int64
	parallel.Each(v.workers, len(v.judges), func(worker int) {
		for i := int(taken.Add(1)) - 1; i < len(candidates); i = int(taken.Add(1)) - 1 {
			accepted[i] = scout.accepts(v.judges[worker], candidates[i])
		}
	})
	for i, p := range candidates {
		v.known[p] = accepted[i]
	}
}
