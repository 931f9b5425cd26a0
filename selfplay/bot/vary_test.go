package bot

import (
	"fmt"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// firstMoves returns the start of a game that a bot plays against itself.
func firstMoves(t *testing.T, spec Spec, seed uint64) string {
	player, err := spec.New(game.Rules{})
	testkit.Check(t, err)
	defer player.Close()
	testkit.Check(t, player.NewGame(t.Context(), seed))
	var moves []game.Move
	for p := game.Start(); len(moves) < 30 && len(p.Moves()) > 0; p = p.Play(moves[len(moves)-1]) {
		choice, err := Ask(t.Context(), player, At(p))
		testkit.Check(t, err)
		moves = append(moves, choice.Move)
	}
	return fmt.Sprint(moves)
}

func TestOnlyAVaryingBotPlaysBySeed(t *testing.T) {
	for _, text := range []string{"level:10", "alphabeta:nodes=500,weights=plain", "mcts:iterations=100", "mcts:iterations=100,weights=plain"} {
		for _, vary := range []bool{false, true} {
			spec, err := Parse(fmt.Sprint(text, ",vary=", vary))
			testkit.Check(t, err)
			seeds := 12
			if !vary || testing.Short() {
				seeds = 4
			}
			games := map[string]bool{}
			for seed := range uint64(seeds) {
				games[firstMoves(t, spec, seed)] = true
			}
			if !games[firstMoves(t, spec, 0)] || spec.Deterministic() == vary || vary && len(games) < seeds/2 || !vary && len(games) > 1 {
				t.Errorf("%v plays %d different games with %d seeds", spec, len(games), seeds)
			}
		}
	}
}
