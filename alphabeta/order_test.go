package alphabeta

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func TestStepsAreOrderedAsByAStableSort(t *testing.T) {
	var f frame
	rapid.Check(t, func(t *rapid.T) {
		p, h := testkit.Positions(6).Draw(t, "position"), new(history)
		steps := p.Steps()
		want := slices.Collect(steps.All())
		scores, replies := h.scoresAfter(p.Side(), f.landed)
		for _, step := range want {
			score := rapid.SampledFrom([]int16{-historyLimit, -1, 0, 1, historyLimit})
			scores[step], replies[step] = score.Draw(t, "score"), score.Draw(t, "reply")
		}
		slices.SortStableFunc(want, func(a, b game.Step) int { return cmp.Compare(scores[b]+replies[b], scores[a]+replies[a]) })
		hashMove := noMove
		if at := rapid.IntRange(-1, len(want)-1).Draw(t, "hash move"); at >= 0 {
			hashMove, want = moveID(want[at]), slices.Concat(want[at:at+1], want[:at], want[at+1:])
		}
		f.orderSteps(p, hashMove, h)
		if !slices.EqualFunc(f.order, want, func(m rankedMove, step game.Step) bool { return m.step() == step }) {
			t.Fatalf("got %x, want the steps %v", f.order, want)
		}
	})
}

// A network that sorts every list of zeros and ones sorts every list.
func TestSortEightSortsAllListsOfBits(t *testing.T) {
	for bits := range 256 {
		var list [8]rankedMove
		for i := range list {
			list[i] = rankedMove(bits >> i & 1)
		}
		want := slices.SortedFunc(slices.Values(list[:]), func(a, b rankedMove) int { return cmp.Compare(b, a) })
		if sortEight(&list); !slices.Equal(list[:], want) {
			t.Errorf("%08b gives %v", bits, list)
		}
	}
}
