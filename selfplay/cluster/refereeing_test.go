package cluster

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

func TestAdjudicationAndLogsAreRefused(t *testing.T) {
	for _, refereeing := range []selfplay.Refereeing{{Tables: new(solver.Tables)}, {Log: io.Discard}} {
		if _, _, err := new(Runner).describe(selfplay.Setup{Refereeing: refereeing}); err == nil || !strings.Contains(err.Error(), "play on one machine") {
			t.Errorf("%+v: got %v", refereeing, err)
		}
	}
}

func TestClocksAndTheMarginTravel(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Server: access})
	runner, setup := connect(t, access, nil), setupOf(t, "random", "alphabeta:depth=2")
	// Only the second bot is short of time, and only the margin can save it.
	setup.Refereeing.Clocks = []bot.Clock{{Left: time.Hour}, {Left: time.Nanosecond}}
	for margin, wantForfeit := range map[time.Duration]bool{-1: true, time.Hour: false} {
		setup.Refereeing.TimeMargin = margin
		games, err := play(t.Context(), runner, setup, 2, nil)
		testkit.Check(t, err)
		for i, g := range games {
			firstBotWins := []game.Result{game.Black.Wins(), game.White.Wins()}[i]
			if g.Forfeited() != wantForfeit || wantForfeit && g.Result != firstBotWins {
				t.Errorf("margin %v: game %d ended %v by %s", margin, i, g.Result, g.Ending)
			}
		}
	}
}

func TestFingerprintCoversNamedFiles(t *testing.T) {
	file := testkit.File(t, "net.json", "one")
	engine, err := bot.Parse(testengine.Spec("steady", "--net="+file))
	testkit.Check(t, err)
	before := fingerprint(engine)
	testkit.Check(t, os.WriteFile(file, []byte("two"), 0o666))
	if fingerprint(engine) == before {
		t.Error("a worker with other weights would pass for this engine")
	}
}
