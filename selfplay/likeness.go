package selfplay

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/internal/scatter"
	"alquerque/selfplay/openings"
)

// Likeness says whether two bots play alike, also where a match's openings seldom lead.
type Likeness struct {
	// Positions counts those in which both played the same move.
	Positions int64 `json:"positions"`
	// PartAt is the first position in which they did not, and empty if there was none.
	PartAt string `json:"part_at,omitempty"`
}

func (l Likeness) String() string {
	if l.PartAt == "" {
		return fmt.Sprintf("The bots played the same games from scattered starts: %s, with endgames and high quiet counts among them. That counts as 0 Elo.", format.Plural(l.Positions, "position"))
	}
	return fmt.Sprintf("The bots seemed to play alike, but they part at %s.", l.PartAt)
}

// likenessStarts lead to about 15,000 positions.
const likenessStarts = 720

// playAlike plays games from scattered positions, and then again with the bots in each
// other's places and the same seeds, until two differ. It stores nothing.
func playAlike(ctx context.Context, runner Runner, setup Setup, progress progress.Func) (likeness Likeness, err error) {
	setup.Refereeing.Tables = nil // they would end the endgames at once
	var first [][]game.Move
	err = runner.Play(ctx, setup, scatteredFixtures(setup, 0), func(g *datasets.Game) error {
		first = append(first, g.Moves)
		progress.Report("games for likeness", g.ID+1, 2*likenessStarts)
		return nil
	})
	if err != nil {
		return likeness, err
	}
	err = runner.Play(ctx, setup, scatteredFixtures(setup, 1), func(g *datasets.Game) error {
		before, shared := first[g.ID], 0
		for shared < min(len(before), len(g.Moves)) && before[shared] == g.Moves[shared] {
			shared++
		}
		likeness.Positions += int64(shared)
		progress.Report("games for likeness", likenessStarts+g.ID+1, 2*likenessStarts)
		if !slices.Equal(before, g.Moves) {
			likeness.PartAt = g.After(shared).String()
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return likeness, err
}

// scatteredFixtures starts half of its games in endgames, and two thirds near the quiet limit.
func scatteredFixtures(setup Setup, black int) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		random := rng.Source(rng.Derive(setup.Seed, likenessStarts))
		for id := range int64(likenessStarts) {
			_, start := scatter.Game(&random, setup.Rules, 2+random.IntN(30))
			if id%2 == 0 {
				start = scatter.Endgame(&random, setup.Rules, 3+random.IntN(6))
			}
			if id%3 != 0 {
				start = scatter.Late(&random, start)
			}
			if !yield(Fixture{ID: id, Pair: id / 2, Black: black, White: 1 - black, Opening: openings.Opening{Start: start}}) {
				return
			}
		}
	}
}
