package selfplay

import (
	"os"
	"strings"
	"testing"

	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
)

func wantOtherFiles(t *testing.T, newBot, oldBot string, options MatchOptions) {
	t.Helper()
	bots := contestants(t, newBot, oldBot)
	if _, err := Match(t.Context(), bots[0], bots[1], options); err == nil || !strings.Contains(err.Error(), "the program or files of bot") {
		t.Errorf("got %v", err)
	}
}

func TestChangedFileDoesNotResume(t *testing.T) {
	for _, prefix := range []string{"", "alphabeta:weights="} {
		file, options := testkit.File(t, "my bot.js", "one"), MatchOptions{Games: 2, Dir: t.TempDir()}
		engine := testengine.Spec("steady", prefix+file) + noTimeout
		playMatch(t, engine, "random", options)
		testkit.Check(t, os.WriteFile(file, []byte("two"), 0o666))
		wantOtherFiles(t, engine, "random", options)
	}
}
