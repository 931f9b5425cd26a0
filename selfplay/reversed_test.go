package selfplay

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/positions"
	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestScoresFromOneColoursSideAreTurnedRound(t *testing.T) {
	dir := t.TempDir()
	_, err := Generate(t.Context(), dir, Options{Games: 100, Bots: contestants(t, "alphabeta:depth=2,name=a", "alphabeta:depth=1,name=b")})
	testkit.Check(t, err)
	// learn returns what positions and fit make of the games, with a's scores changed.
	learn := func(change func(score int32, mover game.Side) int32) (table []byte, weights string, warnings []string) {
		games := testgames.Load(t, dir)
		for _, g := range games {
			for ply, p := range g.Positions() {
				if search := &g.Searches[ply]; search.Scored && g.Player(p.Side()) == "a" {
					search.Score = change(search.Score, p.Side())
				}
			}
		}
		set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{}, games))
		testkit.Check(t, err)
		var out bytes.Buffer
		summary, err := positions.Write(t.Context(), &out, set, positions.WriteOptions{Options: positions.Options{Quiet: true}})
		testkit.Check(t, err)
		fitted, err := fit.Games(t.Context(), set, fit.Options{Scores: 0.5})
		testkit.Check(t, err)
		if !slices.Equal(fitted.Warnings, summary.Warnings) {
			t.Errorf("fit says %q, and positions %q", fitted.Warnings, summary.Warnings)
		}
		return out.Bytes(), fitted.Hash, summary.Warnings
	}
	from := func(side game.Side, forcedToo bool) func(int32, game.Side) int32 {
		return func(score int32, mover game.Side) int32 {
			if mover == side || !forcedToo && eval.Score(score).Decisive() {
				return score
			}
			return -score
		}
	}
	wantTable, wantWeights, warnings := learn(func(score int32, _ game.Side) int32 { return score })
	_, _, hopeful := learn(func(score int32, _ game.Side) int32 { return 500 + max(-500, min(score, 500)) })
	if len(warnings)+len(hopeful) > 0 {
		t.Errorf("scores for the mover get the warnings %q and %q", warnings, hopeful)
	}
	for whose, change := range map[string]func(int32, game.Side) int32{
		"Black's": from(game.Black, true), "White's": from(game.White, false),
		"its opponent's": func(score int32, _ game.Side) int32 { return -score },
	} {
		table, weights, warnings := learn(change)
		if !bytes.Equal(table, wantTable) || weights != wantWeights || len(warnings) != 1 || !strings.Contains(warnings[0], "a gives its scores from "+whose) {
			t.Errorf("scores from %s side give other rows or weights, or the warnings %q", whose, warnings)
		}
	}
}
