package cluster

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

func TestRefereeingIsRefused(t *testing.T) {
	for _, refereeing := range []selfplay.Refereeing{{Clocks: []bot.Clock{{Left: time.Second}}}, {TimeMargin: time.Second}, {Log: io.Discard}} {
		if _, _, err := new(Runner).describe(selfplay.Setup{Refereeing: refereeing}); err == nil || !strings.Contains(err.Error(), "play on one machine") {
			t.Errorf("%+v: got %v", refereeing, err)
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
