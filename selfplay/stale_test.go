package selfplay

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/stats"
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

func TestGamesStoredWithoutAHashOfNamedFiles(t *testing.T) {
	for age, want := range map[time.Duration]struct {
		verdict stats.Verdict
		warning string
	}{
		time.Hour:  {stats.Pass, "stored 2 games without a hash"},
		-time.Hour: {stats.Undecided, "is newer than the 2 games"},
	} {
		file, options := testkit.File(t, "net.json", "one"), MatchOptions{Games: 2, Dir: t.TempDir()}
		strong, engine := "alphabeta:nodes=200", testengine.Spec("steady", "--net="+file)+noTimeout
		playMatch(t, strong, engine, options)
		manifest := filepath.Join(options.Dir, "manifest.json")
		text, err := os.ReadFile(manifest)
		testkit.Check(t, err)
		testkit.Check(t, os.WriteFile(manifest, regexp.MustCompile(`,\s*"named_files_sha256": *"\w+"`).ReplaceAll(text, nil), 0o666))
		testkit.Check(t, os.Chtimes(file, time.Time{}, time.Now().Add(-age)))

		options.Games, options.SPRT = 0, &stats.SPRT{Elo1: 100}
		for range 2 { // the doubt must outlast the run that adopts the hash
			if got := playMatch(t, strong, engine, options); got.Verdict != want.verdict || got.Games <= 2 || !strings.Contains(strings.Join(got.Warnings, " "), want.warning) {
				t.Errorf("a file of age %v: %s after %d games, with %q", age, got.Verdict, got.Games, got.Warnings)
			}
		}
		testkit.Check(t, os.WriteFile(file, []byte("two"), 0o666))
		wantOtherFiles(t, strong, engine, options)
	}
}
