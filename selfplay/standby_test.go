package selfplay

import (
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

func TestStandbyRestartsAnEngineOnlyForMoreThanNewValues(t *testing.T) {
	var standby Standby
	var protocol strings.Builder
	defer standby.Close()
	for _, c := range []struct {
		keys, sent string
		starts     int
	}{
		{",option.Move Order=1", "value 1", 1},
		{",option.Move Order=7", "value 7", 0},
		{",option.Move Order=2,depth=2", "value 2", 1},
		{",depth=2", "go ", 1}, // the engine would keep the option that is no longer given
	} {
		engine, err := bot.Parse(testengine.Spec("steady") + c.keys)
		testkit.Check(t, err)
		protocol.Reset()
		setup := Setup{Bots: []bot.Spec{engine, bot.Levels()[0]}, Refereeing: Refereeing{Log: &protocol}, Standby: &standby}
		fixtures := Pairs(openings.FromStart(game.Rules{}).All(), 0, 2)
		testkit.Check(t, Local{Workers: 1}.Play(t.Context(), setup, fixtures, func(*datasets.Game) error { return nil }))
		if log := protocol.String(); strings.Count(log, "< ugi\n") != c.starts || !strings.Contains(log, c.sent) {
			t.Errorf("%s: want %d starts and %q in:\n%.400s", c.keys, c.starts, c.sent, log)
		}
	}
}
