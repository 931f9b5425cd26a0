package compare

import (
	"fmt"

	"alquerque/eval"
	"alquerque/internal/format"
	"alquerque/solver"
)

// scale is how a bot writes a win. Engines differ in that, so it is read from their scores for the shortest wins.
type scale struct {
	// top is the score of a game that is over.
	top eval.Score
	// plies is 1 or 2 if a point less means a ply or a move later, and otherwise zero.
	plies int
	// graded says that the score depends on the distance, and reversed that it grows with it.
	graded, reversed bool
}

// leastTop is the lowest score for a win that is told from an evaluation.
const leastTop = 10 * eval.Piece

// readScale looks at the first answer of each game. A top that is one off a round one of the
// old bot's, or off that of "mate", is taken to be that: so a distance that is one off shows.
func readScale(t *truth, games []answers, oldTop eval.Score) (s scale) {
	var scores [4][]eval.Score
	for _, list := range games {
		if len(list) > 0 && list[0].scored {
			plies := t.length(list[0].Position, 3)
			scores[plies] = append(scores[plies], size(list[0].score))
		}
	}
	one, two, three := usual(scores[1]), usual(scores[2]), usual(scores[3])
	switch {
	case one < leastTop-3:
		return scale{top: eval.Win}
	case three > one/2 && one-three == 1:
		s.plies = 2
	case one-three == 2 || three <= one/2 && one-two == 1:
		s.plies = 1
	}
	s.graded, s.reversed = s.plies > 0 || three > one/2 && three != one, three > one
	s.top = max(one, three) + 1
	for _, top := range []eval.Score{oldTop, eval.Win} {
		if s.top%100 != 0 && top%100 == 0 && size(top-s.top) <= 2 {
			s.top = top
		}
	}
	return s
}

func size(s eval.Score) eval.Score { return max(s, -s) }

// usual returns the score that most have, or zero.
func usual(scores []eval.Score) eval.Score {
	counts := map[eval.Score]int{}
	for _, s := range scores {
		if counts[s]++; counts[s] > max(2, len(scores)/2) {
			return s
		}
	}
	return 0
}

// nearTop reports whether a score is that of a win or a loss with a distance.
func (s scale) nearTop(score eval.Score) bool {
	return s.graded && size(score) >= s.top-min(s.top/10, 500)
}

// claim returns the result that a score announces, or Unknown.
func (s scale) claim(score eval.Score) solver.Value {
	switch {
	case !score.Decisive() && !s.nearTop(score):
		return solver.Unknown
	case score > 0:
		return solver.Win
	}
	return solver.Loss
}

// distance returns the plies or moves that a score announces.
func (s scale) distance(score eval.Score) (n int, ok bool) {
	return int(s.top - size(score)), s.plies > 0 && s.nearTop(score)
}

// describe puts an answer's claim in words.
func (s scale) describe(a answer) string {
	text := "a " + s.claim(a.score).String()
	if n, ok := s.distance(a.score); ok && s.plies == 2 {
		text += " in " + format.Plural(n, "move")
	} else if ok {
		text += " in " + pliesText(n)
	}
	return fmt.Sprintf("%s (%v, score %d)", text, a.move, a.score)
}

func pliesText(n int) string {
	if n == 1 {
		return "1 ply"
	}
	return fmt.Sprintf("%d plies", n)
}
