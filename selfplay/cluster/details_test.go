package cluster

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestDetailsCrossTheWire(t *testing.T) {
	games := testgames.Many(1)
	games[0].AddRestart(datasets.Restart{Side: game.White, Ending: datasets.Hang, Note: "no readyok\n> isready"})
	var delivered []*datasets.Game
	testkit.Check(t, scheduleOf(games, &delivered).accept(outcomeOf(0, games[0])))
	testgames.Same(t, delivered, games)
}
